/** Controls, line separators, and the marks that reorder the text after them. */
const ACTS_ON_TERMINAL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function escaped(character: string): string {
  return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line that a terminal shows and doesn't obey. The escapes are JSON's, so JSON stays what it was. */
export function harmless(text: string): string {
  return text.replace(ACTS_ON_TERMINAL, escaped);
}

/** The same for text of several lines, which keeps its line feeds and tabs. */
export function harmlessLines(text: string): string {
  return text.replace(ACTS_ON_TERMINAL, (found) =>
    found === "\n" || found === "\t" ? found : escaped(found),
  );
}
