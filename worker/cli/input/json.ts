import { InvalidArgumentError } from "commander";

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

/** Checks a flag's JSON and keeps it as text, so that PostgreSQL gets the digits that were typed. */
export function jsonText(text: string): string {
  try {
    JSON.parse(text);
    return text;
  } catch (error) {
    throw new InvalidArgumentError(
      `It is not JSON: ${(error as Error).message}. Write it like '{"region": "east"}'.`,
    );
  }
}

export function jsonObject(text: string): Record<string, unknown> {
  if (!jsonText(text).trimStart().startsWith("{")) {
    throw new InvalidArgumentError(`A JSON object is needed, such as '{"region": "east"}'.`);
  }
  return parseExactly(text) as Record<string, unknown>;
}
