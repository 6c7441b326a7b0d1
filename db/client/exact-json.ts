/** A number that JavaScript would change, kept as its digits. `JSON.stringify` writes them back. */
export interface ExactNumber {
  rawJSON: string;
}

/** Node has these, and TypeScript's library doesn't describe them yet. */
const json = JSON as unknown as {
  parse(
    text: string,
    reviver: (key: string, value: unknown, context: { source: string }) => unknown,
  ): unknown;
  rawJSON(digits: string): ExactNumber;
  isRawJSON(value: unknown): boolean;
};

export function parseExactly(text: string): unknown {
  return json.parse(text, (_key, value, { source }) =>
    typeof value === "number" && String(value) !== source ? json.rawJSON(source) : value,
  );
}

export function isExactNumber(value: unknown): value is ExactNumber {
  return json.isRawJSON(value);
}

/** Undefined when the text isn't JSON. Unlike a syntax error, that quotes nothing of a secret. */
export function parseIfJson(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return undefined;
  }
}

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}
