// Keeps what templates put into an address or a body from changing its shape.
import type { Markup, TextPiece } from "../../index.ts";

function encode(text: string): string {
  if (!text.isWellFormed()) throw new Error("A value in the request holds half of a surrogate pair.");
  return encodeURIComponent(text);
}

function join(pieces: readonly TextPiece[], spell: (text: string, piece: TextPiece) => string): string {
  return pieces.map((piece) => (piece.isCode ? piece.text : spell(piece.text, piece))).join("");
}

export const ENDPOINT: Markup = {
  isCode: true,
  write(pieces) {
    // NUL marks where each value starts.
    const [path = ""] = join(pieces, (text) => `\0${encode(text)}`).split(/[?#]/);
    if (/^([^/]*:\/\/[^/]*\0|[^/]*\0[^/]*:\/\/)/.test(path))
      throw new Error(
        "A value in endpoint can't choose the host. Put the host in a connection, or add | raw.",
      );
    if (
      path.split(/[/\\]/).some((part) => part.includes("\0") && /^\.{0,2}$/.test(part.replaceAll("\0", "")))
    )
      throw new Error('A value in endpoint is empty, "." or "..", which would lead to another path.');
    return join(pieces, encode);
  },
};

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function writeJson(pieces: readonly TextPiece[]): string {
  let isInString = false;
  const texts = pieces.map(({ text, isCode }) => {
    if (!isCode && isInString) return JSON.stringify(text).slice(1, -1);
    if (!isCode) return isJson(text) ? text : JSON.stringify(text);
    for (const [mark] of text.matchAll(/\\.|"/gs)) if (mark === '"') isInString = !isInString;
    return text;
  });
  return texts.join("");
}

/** A body that is written as text: JSON, XML or a form, by how the author's part starts. */
export const BODY: Markup = {
  write(pieces, path) {
    const start = path.length === 1 ? join(pieces, () => "\0").trimStart() : "";
    if (/^[[{]/.test(start)) return writeJson(pieces);
    if (start.startsWith("<"))
      return join(pieces, (text, { isHtml }) =>
        isHtml ? text : text.replace(/[<>&"']/g, (sign) => `&#${sign.charCodeAt(0)};`),
      );
    return join(pieces, /^[\w.%[\]-]+=/.test(start) ? encode : (text) => text);
  },
};
