// Works on bytes, held as latin1 text, so that a character split over two writes needs no care.
import { MASK } from "../../db/client/secrets/sensitive.ts";
import { SHORTEST_SECRET, spellingsOf } from "./spellings.ts";

/** A long secret is looked for in pieces, which bounds the work and still finds one that was cut short. */
const PIECE_BYTES = 48;
const ROOMY_PIECES = 20_000;

interface Scan {
  /** Merged where they overlap. */
  spans: { start: number; end: number }[];
  secrets: Set<string>;
}

/** The pieces that start alike. */
interface Family {
  lengths: Set<number>;
  secretsByPiece: Map<string, string>;
}

const asBytes = (text: string): string => Buffer.from(text).toString("latin1");
const pairAt = (bytes: string, at: number): number => (bytes.charCodeAt(at) << 8) | bytes.charCodeAt(at + 1);

/** They overlap by a byte, so that together they make one mask. */
function piecesOf(bytes: string): string[] {
  const pieces = [bytes.slice(-PIECE_BYTES)];
  for (let at = 0; at + PIECE_BYTES < bytes.length; at += PIECE_BYTES - 1)
    pieces.push(bytes.slice(at, at + PIECE_BYTES));
  return pieces;
}

/** `masked` bytes at the start lie under a mask that is already written. */
function hide(
  bytes: string,
  { spans }: Scan,
  until: number,
  masked: number,
): { text: string; masked: number } {
  let text = "";
  for (const { start, end } of spans) {
    if (start >= until) break;
    if (start >= masked) text += bytes.slice(masked, start) + MASK;
    masked = Math.max(masked, end);
  }
  return { text: text + bytes.slice(masked, Math.max(masked, until)), masked: Math.max(0, masked - until) };
}

/** The secrets that one process has been given. A search takes time by the text's length, not by their number. */
export class Masker {
  readonly #secrets = new Set<string>();
  readonly #families = new Map<string, Family>();
  readonly #beginnings = new Set<string>();
  #firstPairs: Uint8Array | undefined;
  #pieceCount = 0;

  get isEmpty(): boolean {
    return this.#pieceCount === 0;
  }

  /** Whether it is time to let its process go. */
  get isCrowded(): boolean {
    return this.#pieceCount > ROOMY_PIECES;
  }

  add(secret: string): void {
    if (secret.length < SHORTEST_SECRET || this.#secrets.has(secret)) return;
    this.#secrets.add(secret);
    this.#firstPairs ??= new Uint8Array(65_536);
    for (const piece of spellingsOf(secret).map(asBytes).flatMap(piecesOf)) {
      const start = piece.slice(0, SHORTEST_SECRET);
      const family: Family = this.#families.get(start) ?? { lengths: new Set(), secretsByPiece: new Map() };
      this.#families.set(start, family);
      family.lengths.add(piece.length);
      family.secretsByPiece.set(piece, secret);
      for (let length = 1; length < SHORTEST_SECRET; length++) this.#beginnings.add(piece.slice(0, length));
      this.#firstPairs[pairAt(piece, 0)] = 1;
      this.#pieceCount++;
    }
  }

  /** The text with its secrets masked, and which those were. */
  examine(text: string): { masked: string; secrets: string[] } {
    const bytes = asBytes(text);
    const scan = this.#scan(bytes);
    if (scan.spans.length === 0) return { masked: text, secrets: [] };
    const masked = Buffer.from(hide(bytes, scan, bytes.length, 0).text, "latin1").toString();
    return { masked, secrets: [...scan.secrets] };
  }

  mask(text: string): string {
    return this.isEmpty ? text : this.examine(text).masked;
  }

  /** Gives the same output however the input is split. It holds back only what may be the start of a secret. */
  stream(emit: (chunk: Buffer) => void): { write(chunk: Buffer): void; end(): void } {
    let held = "";
    let masked = 0;
    const pass = (bytes: string, isLast: boolean): void => {
      const scan = this.#scan(bytes);
      const until = isLast ? bytes.length : this.#undecidedFrom(bytes);
      const hidden = hide(bytes, scan, until, masked);
      held = bytes.slice(until);
      masked = hidden.masked;
      if (hidden.text !== "") emit(Buffer.from(hidden.text, "latin1"));
    };
    return {
      write: (chunk) => (this.isEmpty ? emit(chunk) : pass(held + chunk.toString("latin1"), false)),
      end: () => pass(held, true),
    };
  }

  #scan(bytes: string): Scan {
    const scan: Scan = { spans: [], secrets: new Set() };
    const firstPairs = this.#firstPairs;
    for (let at = 0; firstPairs && at + SHORTEST_SECRET <= bytes.length; at++) {
      const family =
        firstPairs[pairAt(bytes, at)] && this.#families.get(bytes.slice(at, at + SHORTEST_SECRET));
      if (!family) continue;
      for (const length of family.lengths) {
        const end = at + length;
        const secret = end <= bytes.length && family.secretsByPiece.get(bytes.slice(at, end));
        if (!secret) continue;
        const last = scan.spans.at(-1);
        if (last && at < last.end) last.end = Math.max(last.end, end);
        else scan.spans.push({ start: at, end });
        scan.secrets.add(secret);
      }
    }
    return scan;
  }

  /** Where a secret may have begun that the text ends too soon to show. */
  #undecidedFrom(bytes: string): number {
    for (let at = Math.max(0, bytes.length - PIECE_BYTES); at < bytes.length; at++) {
      const tail = bytes.slice(at);
      const pieces = this.#families.get(tail.slice(0, SHORTEST_SECRET))?.secretsByPiece.keys();
      if (this.#beginnings.has(tail)) return at;
      for (const piece of pieces ?? []) if (piece !== tail && piece.startsWith(tail)) return at;
    }
    return bytes.length;
  }
}
