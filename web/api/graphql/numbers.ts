import { isSafeNumber } from "lossless-json";
import { parseExactly } from "../../../db/client/exact-json.ts";

/** A reviver for requests. 60.0 stays a plain number, since it may be meant for an Int or for Seconds. */
export function keepDigits(_key: string, value: unknown, parsed?: { source: string }): unknown {
  return typeof value === "number" && parsed && !isSafeNumber(parsed.source)
    ? parseExactly(parsed.source)
    : value;
}
