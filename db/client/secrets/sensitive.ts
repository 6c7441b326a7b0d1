import { isExactNumber, isJsonObject } from "../exact-json.ts";

export const MASK = "***";

/** `pattern` comes from the SQL function sensitive_names(). */
export function sensitiveNames(pattern: string): RegExp {
  return new RegExp(pattern, "i");
}

/** Copies parsed JSON, replacing each text and number under a sensitive key. `path` leads to it. */
export function replaceSensitive(
  document: unknown,
  names: RegExp,
  replace: (text: string, path: string, value: unknown) => unknown,
): unknown {
  function visit(value: unknown, path: string, isSensitive: boolean): unknown {
    if (Array.isArray(value)) return value.map((item, index) => visit(item, `${path}/${index}`, isSensitive));
    if (isJsonObject(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, member]) => [
          key,
          visit(member, `${path}/${JSON.stringify(key)}`, isSensitive || names.test(key)),
        ]),
      );
    }
    if (!isSensitive || value === "") return value;
    if (isExactNumber(value)) return replace(value.rawJSON, path, value);
    return typeof value === "string" || typeof value === "number"
      ? replace(String(value), path, value)
      : value;
  }
  return visit(document, "", false);
}

export function sensitiveParts(document: unknown, names: RegExp): string[] {
  const parts: string[] = [];
  replaceSensitive(document, names, (text) => parts.push(text));
  return parts;
}
