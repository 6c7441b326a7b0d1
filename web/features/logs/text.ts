import Anser from "anser";

export interface Piece {
  text: string;
  /** As "r, g, b". */
  color?: string;
  background?: string;
  decorations: string[];
  isMatch: boolean;
}

/** A progress bar redraws its line after a carriage return, and a terminal shows the last drawing. */
function lastDrawing(line: string): string {
  return line.includes("\r") ? (line.split("\r").findLast((part) => withoutCodes(part) !== "") ?? "") : line;
}

function styled(line: string): Anser.AnserJsonEntry[] {
  return Anser.ansiToJson(line, { remove_empty: true });
}

export function withoutCodes(line: string): string {
  if (!line.includes("\x1b")) return line;
  return styled(line)
    .map(({ content }) => content)
    .join("");
}

/** A line as it reads on the screen. */
export function plainText(line: string): string {
  return withoutCodes(lastDrawing(line));
}

/** Lower case that keeps each character in its place, which toLowerCase doesn't for İ. */
export function fold(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase();
}

/** Cuts a line wherever its style changes, and wherever a match of `search` starts or ends. */
export function piecesOf(line: string, search: string): Piece[] {
  const entries = styled(lastDrawing(line));
  const whole = fold(entries.map(({ content }) => content).join(""));
  const sought = fold(search);
  const find = (from: number): number => {
    const found = sought ? whole.indexOf(sought, from) : -1;
    return found < 0 ? Infinity : found;
  };
  const pieces: Piece[] = [];
  let at = 0;
  let match = find(0);
  for (const { content, fg, bg, decorations } of entries) {
    const start = at;
    while (at < start + content.length) {
      const isMatch = at >= match;
      const end = Math.min(start + content.length, isMatch ? match + sought.length : match);
      const text = content.slice(at - start, end - start);
      pieces.push({ text, color: fg || undefined, background: bg || undefined, decorations, isMatch });
      at = end;
      if (at === match + sought.length) match = find(at);
    }
  }
  return pieces;
}

/** An error is printed last, so its line is at most this far from the end. */
export const failureReach = 1000;

/**
 * The number of the line where a try's error was printed, above its stack, or else of the last line.
 * `lines` is the end of a log.
 */
export function failingLine(
  lines: { lineNumber: number; line: string }[],
  error: string,
): number | undefined {
  const headline = plainText(error.split("\n").find((part) => part.trim()) ?? "").trim();
  const printed = lines.findLast(({ line }) => {
    const text = plainText(line);
    // Indented lines are the stack, and the error's own fields and causes.
    return /^\S/.test(text) && text.includes(headline);
  });
  return (printed ?? lines.at(-1))?.lineNumber;
}
