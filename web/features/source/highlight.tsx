import { normalizeTokens, Prism, type Token } from "prism-react-renderer";
import type { ReactNode } from "react";
import classes from "./source.module.css";

/** Longer text is left plain, since colouring it would hold up the page. */
const longestColoured = 200_000;
const aliases: Record<string, string> = { mts: "ts", cts: "ts", mjs: "js", cjs: "js" };

export function linesOf(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** Each line's tokens. `language` is a name or a file's extension. */
export function highlight(text: string, language: string): Token[][] {
  const grammar = Prism.languages[aliases[language] ?? language];
  if (typeof grammar !== "object" || text.length > longestColoured)
    return linesOf(text).map((content) => [{ content, types: ["plain"] }]);
  return normalizeTokens(Prism.tokenize(text, grammar));
}

export function extensionOf(filename: string): string {
  return filename.slice(filename.lastIndexOf(".") + 1).toLowerCase();
}

export function Tokens({ tokens = [] }: { tokens?: Token[] }): ReactNode {
  return tokens.map(({ content, types, empty }, position) => {
    if (empty) return null;
    const kind = types.at(-1);
    return kind === "plain" || kind === "punctuation" ? (
      content
    ) : (
      <span key={position} data-token={types.join(" ")}>
        {content}
      </span>
    );
  });
}

/** A short piece of code, without line numbers. */
export function Snippet({ text, language }: { text: string; language: string }): ReactNode {
  return (
    <pre className={`${classes.code} ${classes.snippet}`}>
      {highlight(text.trimEnd(), language).map((tokens, line) => (
        <div key={line}>
          <Tokens tokens={tokens} />
          {"\n"}
        </div>
      ))}
    </pre>
  );
}
