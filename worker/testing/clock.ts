// The engine's clock, made to jump over the times when a run only waits.
import type { Query } from "./database.ts";

/** After this many checks a sensor is taken to be waiting in vain, and the jumps grow until it times out. */
const PATIENT_CHECKS = 30;

export const installClock = `
  create table millrace_engine.test_clock as select interval '0' as lead;
  create or replace function millrace_engine.current_moment() returns timestamptz language sql volatile
    as $$ select pg_catalog.clock_timestamp() + lead from millrace_engine.test_clock $$`;

/** Starts that a rate has counted would lie in the future. */
export const resetClock = "update test_clock set lead = '0'; delete from recent_starts";

/** Returns the function that jumps ahead by `seconds`, or further when the same sensor keeps asking. */
export function clockJumper(): (query: Query, seconds: number) => Promise<void> {
  const jumps = new Map<string, number>();
  return async (query, seconds) => {
    const [sensor] = await query<{ name: string }>(
      `select concat_ws('/', run_key, task_key, map_index) as name from waits
       where kind = 'deferral' and due_at <= current_moment() + make_interval(secs => $1::float8 + 1)
       order by due_at limit 1`,
      [seconds],
    );
    const count = sensor ? (jumps.get(sensor.name) ?? 0) + 1 : 0;
    if (sensor) jumps.set(sensor.name, count);
    const jump =
      count > PATIENT_CHECKS ? Math.max(seconds, 4 ** Math.min(count - PATIENT_CHECKS, 12)) : seconds;

    await query("update test_clock set lead = lead + make_interval(secs => $1)", [jump]);
    await query(
      `select millrace_jobs.reschedule_jobs(array[id], run_at => run_at - make_interval(secs => $1))
       from millrace_jobs.jobs where locked_at is null`,
      [jump],
    );
    // Their jobs would do the same, at the next poll.
    await query(`
      select wake_tasks(json_build_object('runKey', run_key)) from runs where end_date is null;
      select wake_workers()`);
  };
}
