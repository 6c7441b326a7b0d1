import { setTimeout as sleep } from "node:timers/promises";
import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";

/** It rests this many times as long as each batch took, so that a backlog leaves the database to tasks. */
const restFactor = 3;

/** Adds the runs that have ended to the totals behind `task_instance_counts`. */
export async function countInstances(db: Db, signal: AbortSignal): Promise<void> {
  for (
    let startedAt = performance.now();
    await call(db, "count_instances", {});
    startedAt = performance.now()
  )
    await sleep(restFactor * (performance.now() - startedAt), undefined, { signal });
}
