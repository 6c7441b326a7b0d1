// Judges what why_waiting says by the public views and the DAG as it was written. It shares nothing with the engine.
import type pg from "pg";
import type { Run } from "../../test-support/installation.ts";
import { descendants } from "./model.ts";
import { POOLS, RATE, type RandomTask } from "./random-dag.ts";

const ENDED = ["success", "failed", "upstream_failed", "skipped"];

/** One statement, so that the reasons and the facts are of one moment. */
const snapshot = `
  select
    (select coalesce(json_agg(ti), '[]') from (
      select task_id, map_index, state, run_state, wakes_at,
        (select json_agg(w) from millrace.why_waiting($1, $2, ti.task_id, ti.map_index) w) as reasons
      from millrace.task_instances ti where (dag_id, run_id) = ($1, $2)
    ) ti) as instances,
    (select coalesce(json_agg(task_id), '[]') from millrace.holds h where dag_id = $1 and action = 'hold' and not exists (
      select from millrace.holds p where (p.dag_id, p.task_id, p.action) = ($1, h.task_id, 'pass')
    )) as held,
    (select json_object_agg(name, running_slots) from millrace.pools) as used,
    (select bool_and(running_tasks >= slots) from millrace.workers where role = 'worker' and state = 'alive') as "workersAreFull",
    (select count(*)::int from millrace_engine.attempts a join millrace_engine.runs r using (run_key)
     where r.dag_id = $1 and a.is_revoked) as dying,
    (select count(*)::int from millrace_engine.dag_requests join millrace_engine.dags using (dag_key) where dag_id = $1) as requests`;

/** Returns the reasons that were given, and all that is wrong with them. */
export async function judgeReasons(pool: pg.Pool, run: Run, tasks: RandomTask[]) {
  const [facts] = (await pool.query(snapshot, [run.dagId, run.runId])).rows;
  const given: string[] = [];
  const faults: string[] = [];

  for (const instance of facts.instances) {
    const task = tasks.find(({ id }) => id === instance.task_id)!;
    const { state, map_index: item } = instance;
    const isPending = (id: string) =>
      facts.instances.some(
        (other) =>
          other.task_id === id &&
          !ENDED.includes(other.state) &&
          (!task.scope ||
            tasks.find((one) => one.id === id)!.scope?.id !== task.scope.id ||
            other.map_index === item),
      );
    const running = (ids: string[]) =>
      facts.dying +
      facts.instances.filter((other) => other.state === "running" && ids.includes(other.task_id)).length;
    const fullPools = Object.entries(task.limits.pools ?? {})
      .filter(([name, slots]) => facts.used[name] + slots > POOLS[name])
      .map(([name]) => name);
    const isHeld = facts.held.includes(task.id);
    const truths = {
      ended: () => ENDED.includes(state),
      running: () => state === "running",
      held: () => isHeld,
      upstream: ({ details }) =>
        state === null &&
        details.tasks.every(
          ({ task_id }) => isPending(task_id) && descendants(tasks, [task_id]).has(task.id),
        ),
      pool: ({ details }) => state === "queued" && fullPools.includes(details.pool),
      // A task that needs several pools has room kept for it under its key and its group's cap too.
      reserved: ({ details: { pool, key, kept_for: keptFor } }) =>
        state === "queued" &&
        (pool !== undefined
          ? pool in (task.limits.pools ?? {})
          : keptFor.dag_id === run.dagId &&
            (key !== undefined
              ? task.limits.limitPerKey && keptFor.task_id === task.id
              : task.scope?.cap &&
                tasks.find(({ id }) => id === keptFor.task_id)!.scope?.id === task.scope.id)),
      rate: ({ details, until }) =>
        state === "queued" && task.limits.rateLimit && details.starts === RATE.starts && until,
      key_limit: () => state === "queued" && task.limits.limitPerKey && running([task.id]) >= 1,
      group_limit: () =>
        state === "queued" &&
        running(tasks.filter(({ scope }) => scope?.id === task.scope!.id).map(({ id }) => id)) >=
          task.scope!.cap!,
      workers_busy: () => state === "queued" && facts.workersAreFull,
      retry: ({ until }) => state === "up_for_retry" && until === instance.wakes_at,
      next_check: ({ until }) => state === "deferred" && until === instance.wakes_at,
      killing: () => facts.dying > 0 && (state === "restarting" || task.kind === "teardown"),
      // With no state, only a release or an admission that a worker has yet to see may be all there is to wait for.
      next_in_line: () =>
        state === "queued" ||
        (state === null && !isHeld && (facts.requests > 0 || instance.run_state === "queued")),
    };

    const reasons = instance.reasons ?? [];
    const names = reasons.map(({ reason }) => reason);
    const complain = (what: string) =>
      faults.push(`${task.id}[${item}] (${state}) ${what}: ${JSON.stringify(reasons)}`);
    if (reasons.length === 0) complain("has no reason");
    for (const one of reasons)
      if (!one.message || !truths[one.reason]?.(one)) complain(`has the false reason ${one.reason}`);
    if (state === null && isHeld && !names.includes("held")) complain("is held, unsaid");
    if (state === "queued" && names.filter((name) => name === "pool").length !== fullPools.length)
      complain("has a full pool, unsaid");
    given.push(...names);
  }
  return { given, faults };
}
