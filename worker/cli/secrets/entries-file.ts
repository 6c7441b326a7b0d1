import { readFileSync } from "node:fs";
import { type Entry, parseEntries, storeEntries } from "../../../db/client/secrets/entries.ts";
import type { Session } from "../database/session.ts";

export function readEntries(file: string): Entry[] {
  return parseEntries(file, () => readFileSync(file));
}

/** Stores every entry of the file, or none. Returns how many `store` said that it took. */
export function importEntries(
  session: Session,
  file: string,
  store: (...entry: Entry) => Promise<boolean>,
): Promise<number> {
  const entries = readEntries(file);
  return session.transaction(() => storeEntries(file, entries, store));
}
