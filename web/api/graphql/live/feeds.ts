import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import type { Db } from "../../../../db/client/connect.ts";
import type { Caller } from "../caller.ts";
import { refusal } from "../errors.ts";
import { limits } from "../limits.ts";
import { type LogLine, type LogPage, readLog } from "../log-page.ts";

const pollMs = 250;
const longestPauseMs = 3000;
const idleCheckMs = 1000;
/** After a slow look the pause is this many times as long, so that a huge run can't keep a connection busy. */
const restFactor = 3;

export interface RunKey {
  dagId: string;
  runId: string;
}

export interface InstanceKey extends RunKey {
  taskId: string;
  mapIndex: number;
}

/** Waits for the next look, and says whether the caller still listens. */
function pause({ ending: { signal } }: Caller, lookMs = 0): Promise<boolean> {
  const ms = Math.min(Math.max(pollMs, lookMs * restFactor), longestPauseMs);
  return sleep(ms, true, { signal }).catch(() => false);
}

/** Only the runs that the caller may see cause an event, so its timing tells nothing of the others. */
export async function* runChanges(
  caller: Caller,
  { dagId }: { dagId?: string | null },
): AsyncGenerator<{ runs: RunKey[]; refetch: boolean }> {
  const noticed = new Set<string>();
  const receiver = (runNumber: string): void => void noticed.add(runNumber);
  let lookedAt = 0;
  caller.services.runNotices.add(receiver);
  try {
    while (await pause(caller)) {
      // A look with nothing to find still ends the subscription if the session has ended.
      if (noticed.size === 0 && Date.now() - lookedAt < idleCheckMs) continue;
      lookedAt = Date.now();
      const mayHaveMissed = noticed.delete("");
      const numbers = [...noticed];
      noticed.clear();
      const runs = await caller.act((db) =>
        db
          .selectFrom("millrace.dag_runs")
          .select(["dag_id as dagId", "run_id as runId"])
          .where(sql<boolean>`run_number = any (${numbers}) and dag_id = coalesce(${dagId ?? null}, dag_id)`)
          .orderBy("run_number")
          .limit(limits.page + 1)
          .$castTo<RunKey>()
          .execute(),
      );
      const refetch = mayHaveMissed || runs.length > limits.page;
      if (refetch || runs.length > 0) yield { runs: runs.slice(0, limits.page), refetch };
    }
  } finally {
    await caller.services.runNotices.remove(receiver);
  }
}

/** Each task instance of a run, with text that differs whenever the instance does. */
async function fingerprints(db: Db, { dagId, runId }: RunKey): Promise<Map<string, [InstanceKey, string]>> {
  const { rows } = await sql<{ taskId: string | null; mapIndex: number; print: string }>`
    select t.task_id as "taskId", t.map_index as "mapIndex", hashtextextended(t::text, 0)::text as print
    from millrace.dag_runs r
    left join millrace.task_instances t on (t.dag_id, t.run_id) = (${dagId}, ${runId})
    where (r.dag_id, r.run_id) = (${dagId}, ${runId})`.execute(db);
  if (rows.length === 0) throw refusal("NOT_FOUND", `The DAG '${dagId}' has no run '${runId}'`);
  return new Map(
    rows.flatMap(({ taskId, mapIndex, print }) =>
      taskId === null ? [] : [[`${mapIndex} ${taskId}`, [{ dagId, runId, taskId, mapIndex }, print]]],
    ),
  );
}

export async function* instanceChanges(
  caller: Caller,
  run: RunKey,
): AsyncGenerator<{ changed: InstanceKey[]; removed: InstanceKey[] }> {
  let before = new Map<string, [InstanceKey, string]>();
  let lookMs: number;
  do {
    const began = performance.now();
    const now = await caller.act((db) => fingerprints(db, run));
    lookMs = performance.now() - began;
    const changed = [...now]
      .filter(([id, [, print]]) => before.get(id)?.[1] !== print)
      .map(([, [key]]) => key);
    const removed = [...before].filter(([id]) => !now.has(id)).map(([, [key]]) => key);
    before = now;
    while (changed.length + removed.length > 0) {
      yield { changed: changed.splice(0, limits.page), removed: removed.splice(0, limits.page) };
    }
  } while (await pause(caller, lookMs));
}

type Tail = Omit<LogPage, "maxLines">;

/** Whether the try will print no more: it has ended, or the task instance has ended without it. */
async function hasEnded(db: Db, { dagId, runId, taskId, mapIndex, tryNumber }: Tail): Promise<boolean> {
  const { rows } = await sql<{ ended: boolean | null }>`
    select try_number > ${tryNumber} or state in ('success', 'failed', 'skipped', 'upstream_failed')
      or (try_number = ${tryNumber} and coalesce(state, 'queued') in ('queued', 'up_for_retry') and exists (
        select from millrace.task_tries y
        where (y.dag_id, y.run_id, y.task_id, y.map_index, y.try_number) = (${dagId}, ${runId}, ${taskId}, ${mapIndex}, ${tryNumber})
          and y.state in ('success', 'failed', 'skipped', 'restarting')
      )) as ended
    from millrace.task_instances
    where (dag_id, run_id, task_id, map_index) = (${dagId}, ${runId}, ${taskId}, ${mapIndex})`.execute(db);
  if (!rows[0]) {
    throw refusal(
      "NOT_FOUND",
      `The run '${runId}' of '${dagId}' has no task '${taskId}' with map index ${mapIndex}`,
    );
  }
  return rows[0].ended === true;
}

export async function* logLines(caller: Caller, tail: Tail): AsyncGenerator<LogLine[]> {
  const page = { ...tail, maxLines: limits.page };
  do {
    let lines: LogLine[];
    let isOver: boolean;
    do {
      // The end is looked for first, so that no line can come between the last read and it.
      isOver = await caller.act((db) => hasEnded(db, tail));
      lines = await readLog(caller, page);
      page.afterLine = lines.at(-1)?.lineNumber ?? page.afterLine;
      if (lines.length > 0) yield lines;
    } while (lines.length === page.maxLines);
    if (isOver) return;
  } while (await pause(caller));
}
