import { InvalidArgumentError } from "commander";
import { parseExactly } from "../../../db/client/exact-json.ts";

export { type ExactNumber, isExactNumber, parseExactly } from "../../../db/client/exact-json.ts";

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
