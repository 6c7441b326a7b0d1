import { type Entry, parseEntries, storeEntries } from "../../../db/client/secrets/entries.ts";
import type { Session } from "../database/session.ts";
import { readBytes } from "../input/bytes.ts";
import { explain } from "../terminal/failure.ts";

export async function readEntries(file: string): Promise<Entry[]> {
  const bytes = await readBytes(file).catch((cause: unknown) => {
    throw new Error(`Nothing was imported from ${file}: ${explain(cause)}`, { cause });
  });
  return parseEntries(file, bytes);
}

/** Stores every entry of the file, or none. Returns how many `store` said that it took. */
export async function importEntries(
  session: Session,
  file: string,
  store: (...entry: Entry) => Promise<boolean>,
): Promise<number> {
  const entries = await readEntries(file);
  return session.transaction(() => storeEntries(file, entries, store));
}
