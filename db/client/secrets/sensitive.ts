import { unescape } from "node:querystring";
import { isExactNumber, isJsonObject } from "../exact-json.ts";

export const MASK = "***";

/** A value is a secret if it is under a `name` that matches, or if its `text` does, whose groups are passwords. */
export type SecretPatterns = Record<"name" | "text", RegExp>;

/** `sources` comes from the SQL function secret_patterns(). */
export function secretPatterns(sources: unknown): SecretPatterns {
  const { name, text } = sources as Record<keyof SecretPatterns, string>;
  return { name: new RegExp(name, "i"), text: new RegExp(text, "i") };
}

/** The passwords in a text's URLs, as written and as decoded. */
export function passwordsIn(text: string, patterns: SecretPatterns): string[] {
  return [...text.matchAll(new RegExp(patterns.text, "gi"))]
    .map((match) => match.slice(1).join(""))
    .flatMap((password) => [password, unescape(password)]);
}

/** Copies parsed JSON, replacing each text and number that is a secret. `path` leads to it. */
export function replaceSensitive(
  document: unknown,
  patterns: SecretPatterns,
  replace: (text: string, path: string, value: unknown) => unknown,
): unknown {
  function visit(value: unknown, path: string, isSensitive: boolean): unknown {
    if (Array.isArray(value)) return value.map((item, index) => visit(item, `${path}/${index}`, isSensitive));
    if (isJsonObject(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, member]) => [
          key,
          visit(member, `${path}/${JSON.stringify(key)}`, isSensitive || patterns.name.test(key)),
        ]),
      );
    }
    if (typeof value === "string" && patterns.text.test(value)) return replace(value, path, value);
    if (!isSensitive || value === "") return value;
    if (isExactNumber(value)) return replace(value.rawJSON, path, value);
    return typeof value === "string" || typeof value === "number"
      ? replace(String(value), path, value)
      : value;
  }
  return visit(document, "", false);
}

export function sensitiveParts(document: unknown, patterns: SecretPatterns): string[] {
  const parts: string[] = [];
  replaceSensitive(document, patterns, (text) => parts.push(text));
  return parts;
}
