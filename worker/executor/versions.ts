import { existsSync } from "node:fs";
import path from "node:path";
import { sql } from "kysely";
import type { Db } from "../../db/client/connect.ts";
import { type UnpackedVersion, unpackVersion } from "../loader/unpack.ts";
import { patiently } from "./patiently.ts";

const recheckMs = 10_000;
const unpackTries = 5;

export type VersionSource = (versionKey: number) => Promise<UnpackedVersion>;

export function codeCacheFolder(homeFolder: string): string {
  return path.join(homeFolder, "code");
}

/** Unpacks each version once, and again if someone has emptied the cache folder. */
export function cachedVersions(db: Db, homeFolder: string, isWanted: () => boolean): VersionSource {
  const known = new Map<number, { version: Promise<UnpackedVersion>; checkedAt: number }>();

  /** Waits out an outage, but not a fault that stays while the database answers, such as a full disk. */
  async function unpack(key: number): Promise<UnpackedVersion> {
    for (let tries = 1; ; tries++) {
      try {
        return await unpackVersion(db, key, codeCacheFolder(homeFolder));
      } catch (error) {
        if (tries === unpackTries) throw error;
        await patiently(() => sql`select`.execute(db), isWanted);
      }
    }
  }

  return (key) => {
    const entry = known.get(key);
    if (entry && performance.now() - entry.checkedAt < recheckMs) return entry.version;
    const version =
      entry?.version.then((found) => (existsSync(found.codeFile) ? found : unpack(key))) ?? unpack(key);
    known.set(key, { version, checkedAt: performance.now() });
    version.catch(() => known.delete(key));
    return version;
  };
}
