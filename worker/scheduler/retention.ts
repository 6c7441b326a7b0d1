import { setTimeout as sleep } from "node:timers/promises";
import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";

/** It rests this many times as long as each batch took, so that the busier the database, the less it asks. */
const restFactor = 3;

/** Deletes the history that is older than this many days, in small batches. */
export async function expireHistory(db: Db, days: number, signal: AbortSignal): Promise<void> {
  for (let cursor: number | null = 0; cursor !== null;) {
    const startedAt = performance.now();
    cursor = await call(db, "expire_history", { days, after_dag_key: cursor });
    await sleep(restFactor * (performance.now() - startedAt), undefined, { signal });
  }
}
