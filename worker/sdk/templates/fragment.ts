import type { Value } from "./python/values.ts";

/** A stretch of output: code that the author wrote or marked `raw`, or a value to be kept as text. */
export interface Piece {
  text: string;
  isCode: boolean;
  isHtml?: boolean;
  /** It has been through the `identifier` filter. */
  isIdentifier?: boolean;
  /** What was printed, for targets that spell a list or None in their own way. */
  value?: Value;
  line: number;
}

/** Text that remembers which of its stretches are code. Macros, blocks and `raw` produce it. */
export class Fragment {
  readonly pieces: Piece[];
  readonly text: string;

  constructor(pieces: Piece[]) {
    this.pieces = pieces;
    this.text = textOf(pieces);
  }
}

export function textOf(pieces: Piece[]): string {
  return pieces.reduce((text, piece) => text + piece.text, "");
}

/** Stands for a value among code. No target accepts it in either. */
export const HOLE = "\0";

export function skeletonOf(pieces: Piece[]): string {
  return pieces.map((piece) => (piece.isCode ? piece.text : HOLE)).join("");
}

/**
 * Applies an edit such as `trim` so that code stays code and values stay values.
 * Where the two can't be told apart afterwards, the whole result is a value.
 */
export async function reshape(
  fragment: Fragment,
  edit: (text: string) => Promise<string>,
): Promise<Fragment | string> {
  const whole = await edit(fragment.text);
  const values = fragment.pieces.filter((piece) => !piece.isCode);
  const code = (await edit(skeletonOf(fragment.pieces))).split(HOLE);
  if (code.length !== values.length + 1) return whole;
  const edited = await Promise.all(values.map(async (value) => ({ ...value, text: await edit(value.text) })));
  const candidates = [values, edited].map((fillers) =>
    code.flatMap((text, index) => [{ text, isCode: true, line: 0 }, ...fillers.slice(index, index + 1)]),
  );
  const pieces = candidates.find((candidate) => textOf(candidate) === whole);
  return pieces ? new Fragment(pieces) : whole;
}
