// Airflow's format: { "key": value } or { "key": { "value": ..., "description": "..." } }. A secret adds "is_secret".
import { isJsonObject } from "../exact-json.ts";
import { SecretsError } from "./error.ts";
import type { VariableChange } from "./save.ts";

const WRAPPER_FIELDS = ["value", "description", "is_secret"];

export function variableOf(key: string, entry: unknown): VariableChange {
  const isWrapped =
    isJsonObject(entry) &&
    "value" in entry &&
    Object.keys(entry).every((field) => WRAPPER_FIELDS.includes(field));
  if (!isWrapped && isJsonObject(entry) && "value" in entry && "description" in entry) {
    throw new SecretsError(
      "input",
      'it has other fields beside value and description. If they are all its value, put them in {"value": ...}',
    );
  }
  const { value, description, is_secret: isSecret = false } = isWrapped ? entry : { value: entry };
  if (description != null && typeof description !== "string")
    throw new SecretsError("input", "its description must be text");
  if (typeof isSecret !== "boolean") throw new SecretsError("input", "its is_secret must be true or false");
  return {
    key,
    value: typeof value === "string" ? value : JSON.stringify(value, null, 2),
    description: description ?? undefined,
    isSecret,
  };
}
