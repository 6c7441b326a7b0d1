/** Even if every byte needs a JSON escape, a line this long fits in an XCom. */
const LONGEST_LINE_BYTES = 2 * 1024 * 1024;

const NEWLINE = 10;

export interface LastLine {
  add(chunk: Buffer): void;
  /** Without trailing white space. Undefined if the line is too long to keep. */
  read(): string | undefined;
}

/** Follows a stream of any size, and remembers only its last line. */
export function trackLastLine(): LastLine {
  let parts: Buffer[] = [];
  let bytes = 0;
  let hasEnded = false;

  return {
    add(chunk) {
      if (chunk.length === 0) return;
      const start = chunk.subarray(0, -1).lastIndexOf(NEWLINE) + 1;
      if (hasEnded || start > 0) [parts, bytes] = [[], 0];
      hasEnded = chunk.at(-1) === NEWLINE;
      bytes += chunk.length - start;
      if (bytes <= LONGEST_LINE_BYTES) parts.push(chunk.subarray(start));
    },
    read: () => (bytes > LONGEST_LINE_BYTES ? undefined : Buffer.concat(parts).toString().trimEnd()),
  };
}
