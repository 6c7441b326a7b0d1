import { StringDecoder } from "node:string_decoder";
import { storableText } from "../sdk/json.ts";

export const logLimits = {
  bytes: 32 * 1024 * 1024,
  lines: 1_000_000,
  /** A longer line is broken into pieces of this many characters. */
  lineLength: 65_536,
  /** Past the limit only this much is kept, from the very end, since that is where the error is. */
  tailBytes: 32_768,
};

const chunkLength = 262_144;

export interface LogChunk {
  firstLine: number;
  /** When each line was read, by performance.now(). */
  times: number[];
  lines: string;
}

/** As SQL takes it: with ages in place of times, so that only the database's clock dates a line. */
export function describeChunk({
  firstLine,
  lines,
  times,
}: LogChunk): Omit<LogChunk, "times"> & { ages: number[] } {
  const now = performance.now();
  return { firstLine, lines, ages: times.map((time) => Math.min(Math.round(now - time), 2 ** 31 - 1)) };
}

/** Turns one attempt's output into numbered chunks of lines, within the limits. */
export class LogBuffer {
  readonly #emit: (chunk: LogChunk) => void;
  readonly #decoder = new StringDecoder();
  #nextLine: number;
  #lines: string[] = [];
  #times: number[] = [];
  #length = 0;
  #unfinished = "";
  #keptBytes = 0;
  #excessBytes = 0;
  #tail: Buffer = Buffer.alloc(0);

  constructor(firstLine: number, emit: (chunk: LogChunk) => void) {
    this.#nextLine = firstLine;
    this.#emit = emit;
  }

  write(bytes: Buffer): void {
    if (this.#excessBytes === 0) {
      const kept = this.#withinLimits(bytes);
      this.#keptBytes += kept.length;
      this.#add(this.#decoder.write(kept));
      if (kept.length === bytes.length) return;
      this.note("This log has reached its limit. Only its end will be kept from here.");
      bytes = bytes.subarray(kept.length);
    }
    this.#excessBytes += bytes.length;
    const recent = bytes.length >= logLimits.tailBytes ? bytes : Buffer.concat([this.#tail, bytes]);
    this.#tail = recent.subarray(-logLimits.tailBytes);
  }

  /** Emits the complete lines so far. */
  flush(): void {
    if (this.#lines.length === 0) return;
    this.#emit({
      firstLine: this.#nextLine,
      times: this.#times,
      lines: storableText(this.#lines.join("\n")),
    });
    this.#nextLine += this.#lines.length;
    this.#lines = [];
    this.#times = [];
    this.#length = 0;
  }

  end(lastNote?: string): void {
    if (this.#excessBytes > 0) {
      const leftOut = this.#excessBytes - this.#tail.length;
      if (leftOut > 0) this.note(`${leftOut} bytes were left out.`);
      this.#add(this.#tail.toString());
    }
    if (lastNote === undefined) this.#finishLine();
    else this.note(lastNote);
    this.flush();
  }

  /** Adds a line of our own. */
  note(text: string): void {
    this.#finishLine();
    this.#add(`[millrace] ${text}\n`);
  }

  #withinLimits(bytes: Buffer): Buffer {
    const fitting = bytes.subarray(0, logLimits.bytes - this.#keptBytes);
    let linesLeft = logLimits.lines + 1 - this.#nextLine - this.#lines.length;
    if (linesLeft >= fitting.length) return fitting;
    let end = 0;
    for (; linesLeft > 0; linesLeft--) {
      end = fitting.indexOf("\n", end) + 1;
      if (end === 0) return fitting;
    }
    return fitting.subarray(0, end);
  }

  #finishLine(): void {
    const rest = this.#decoder.end();
    if (this.#unfinished !== "" || rest !== "") this.#add(`${rest}\n`);
  }

  #add(text: string): void {
    const now = performance.now();
    const lines = (this.#unfinished + text).split("\n");
    const last = lines.pop() ?? "";
    for (const line of lines)
      this.#push(this.#breakUp(line.endsWith("\r") ? line.slice(0, -1) : line, now), now);
    // A CR may yet turn out to be part of the line's end.
    this.#unfinished = last.endsWith("\r")
      ? `${this.#breakUp(last.slice(0, -1), now)}\r`
      : this.#breakUp(last, now);
  }

  /** Pushes full-length pieces of a long line, and returns the rest. */
  #breakUp(line: string, now: number): string {
    while (line.length > logLimits.lineLength) {
      const splitsPair = (line.codePointAt(logLimits.lineLength - 1) ?? 0) > 0xffff;
      const cut = logLimits.lineLength - Number(splitsPair);
      this.#push(line.slice(0, cut), now);
      line = line.slice(cut);
    }
    return line;
  }

  #push(line: string, now: number): void {
    this.#lines.push(line);
    this.#times.push(now);
    this.#length += line.length + 8;
    if (this.#length >= chunkLength) this.flush();
  }
}
