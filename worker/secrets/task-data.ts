// Secrets inside the JSON that tasks pass on. Only the texts that hold one are sealed, so that SQL can still map over
// a list or follow a path. Each becomes "millrace-sealed:SEALED:masked text", of which views show the last part.
import { isExactNumber, isJsonObject, parseExactly } from "../../db/client/exact-json.ts";
import type { Keyring } from "../../db/client/secrets/keyring.ts";
import type { Masker } from "./masker.ts";

/** The SQL in db/engine/secrets knows it too. */
const MARKER = "millrace-sealed:";
const SEALED_TEXT = new RegExp(String.raw`^${MARKER}([0-9a-f]{16}\.[\w-]+):`);

type Payload = [value: unknown, secrets: string[]];

/** Replaces each text, number and key. */
function rewrite(json: string, replace: (text: string, value: unknown) => unknown): string {
  function visit(value: unknown): unknown {
    if (typeof value === "string" || typeof value === "number") return replace(String(value), value);
    if (isExactNumber(value)) return replace(value.rawJSON, value);
    if (Array.isArray(value)) return value.map(visit);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [visit(key), visit(member)]));
  }
  return JSON.stringify(visit(parseExactly(json)));
}

/** For JSON that only people read. It is the very same text when it holds no secret. */
export function maskJson(json: string, masker: Masker): string {
  if (masker.isEmpty) return json;
  let isChanged = false;
  const rewritten = rewrite(json, (text, value) => {
    const masked = masker.mask(text);
    isChanged ||= masked !== text;
    return masked === text ? value : masked;
  });
  return isChanged ? rewritten : json;
}

export function sealJson(json: string, masker: Masker, keyring: Keyring, keyId: string): string {
  return rewrite(json, (text, value) => {
    const { masked, secrets } = masker.examine(text);
    if (secrets.length === 0) return value;
    const payload: Payload = [value, secrets];
    return `${MARKER}${keyring.seal(keyId, "task data", JSON.stringify(payload))}:${masked}`;
  });
}

/** `learn` is told each secret that is now in the text. */
export function openJson(json: string, keyring: Keyring, learn: (secret: string) => void): string {
  if (!json.includes(MARKER)) return json;
  return rewrite(json, (text, value) => {
    const sealed = SEALED_TEXT.exec(text)?.[1];
    if (sealed === undefined) return value;
    const [whole, secrets] = parseExactly(keyring.open("task data", sealed)) as Payload;
    secrets.forEach(learn);
    return whole;
  });
}

/** For a message from SQL that quotes a value: whoever had the sealed text could hand it to a task of their own. */
export function withoutSeals(message: string): string {
  return message.replace(new RegExp(String.raw`${MARKER}[\w.-]+:?`, "g"), "");
}
