import type { Markup, TextPiece } from "../../index.ts";

const entityOf = (character: string): string => `&#${character.codePointAt(0)};`;

/** Also safe in a quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, entityOf);
}

function join(pieces: readonly TextPiece[]): string {
  /** The author's part of the tag that is still open, if one is. */
  let tag = "";
  const parts = pieces.map(({ text, isCode, isHtml }) => {
    if (isCode) {
      const rest = (tag + text).replace(/<!--[^]*?-->|<[a-z/!](?:[^>"']|"[^"]*"|'[^']*')*>/gi, "");
      tag = /<(?:[a-z/!][^]*)?$/i.exec(rest)?.[0] ?? "";
      return text;
    }
    const escaped = isHtml ? text : escapeHtml(text);
    const isUnquoted = tag !== "" && !/["']/.test(tag.replace(/"[^"]*"|'[^']*'/g, ""));
    // There a space would start another attribute.
    return isUnquoted ? escaped.replace(/[\s=`/]/g, entityOf) : escaped;
  });
  return parts.join("");
}

export const htmlMarkup: Markup = { write: join, isCode: true };
