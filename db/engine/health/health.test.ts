import { beforeAll, expect, onTestFinished, test } from "vitest";
import { eventually, useInstallation } from "../../../worker/test-support/installation.ts";

// Processes are only registered, so that nothing mends a fault before it is seen.
const millrace = useInstallation({ scheduler: false, worker: false });
const { rows, value } = millrace;
const problemsQuery = "select problem || ' ' || subject as name from millrace.health order by 1";

beforeAll(async () => {
  await millrace.define(
    `dag("mine", { schedule: "@daily", startDate: "2024-01-01" }, () => { empty("only"); });`,
    "mine.ts",
  );
  await millrace.define(
    `dag("hidden", { schedule: "@daily", startDate: "2024-01-01", maxActiveTasks: 1 }, () => { empty("only"); });`,
  );
  await rows(`
    select millrace_engine.register_process(role, 'host', 1, 3600) from unnest(enum_range(null::millrace_engine.process_role)) role;
    update millrace_engine.plans set extend_at = null;
    select millrace.create_role('team'), millrace.grant_permission('team', 'read_dags', 'mine'),
      millrace.grant_permission('team', 'read_system'), millrace.grant_permission('team', 'read_pools'),
      millrace.create_user('limited', null, '{team}')`);
});

/** A session in which `fault` has happened. It is rolled back after the test. */
async function after(fault: string) {
  const session = await millrace.session();
  onTestFinished(() => session.end());
  await session.query(`begin; set local search_path = millrace_engine; ${fault}`);
  return async (text: string) => (await session.query(text)).rows;
}

const names = (found: { name: string }[]) => found.map((row) => row.name);

const queued = (pool: string, slots = 1) =>
  `insert into ready (run_key, rank, turn, task_key, map_index, is_wide, lane)
  values (1, 1, 1, 1, -1, ${slots > 1}, array[limit_key_of('queue', 'gpu'), limit_key_of('pool', '${pool}'), 0, ${slots}])`;
const outage = (ago: string, reason = "outage") =>
  `insert into passed_over_runs select dag_key, '2024-01-05Z', '2024-01-05Z', '2024-01-06Z', '${reason}', now() - interval '${ago}' from dags`;
const failedCallback = (ago: string) =>
  `insert into callbacks (run_key, map_index, try_number, version_key, event, state, error, queued_at, ended_at)
   select 1, -1, 1, version_key, 'failure', 'failed', dag_id || ' broke', now(), now() - interval '${ago}' from dags`;
const failedJob = (attempts: number) =>
  `select millrace_jobs.add_job('catch_up'); update millrace_jobs._private_jobs set attempts = ${attempts}, last_error = 'hidden broke'
   where id = (select max(id) from millrace_jobs.jobs)`;
const logs = (ago: string) =>
  `insert into log_chunks select n, now() - interval '${ago}', 1, -1, 1, 1, '{0}', repeat('x', 900) from generate_series(1, 2000) n;
   set local millrace.health_log_size = '1 MB'; set local millrace.health_log_growth = '1 MB'`;
const both = (problem: string) => [`${problem} hidden`, `${problem} mine`];

const faults: [what: string, fault: string, problems: string[]][] = [
  ["nothing", "", []],
  ["no processes", "delete from processes", ["no_scheduler scheduler", "no_worker worker"]],
  [
    "silent processes",
    "update processes set renewed_at = now() - interval '31 minutes'",
    ["stale_scheduler host (pid 1)", "stale_worker host (pid 1)"],
  ],
  ["a missing pool", queued("absent"), ["missing_pool absent"]],
  ["a small pool", `select millrace.set_pool('small', 1); ${queued("small", 2)}`, ["pool_too_small small"]],
  [
    "a shrunk pool",
    `select millrace.set_pool('shrunk', 1);
    insert into attempts values (1, 1, 1, 1, 1, -1, 1, 1, 1, false, array[1, limit_key_of('pool', 'shrunk'), 0, 2])`,
    ["pool_over_size shrunk"],
  ],
  ["a served queue", queued("default_pool"), []],
  [
    "another queue's worker",
    `${queued("default_pool")}; update processes set queues = '{cpu}'`,
    ["unserved_queue gpu"],
  ],
  [
    "a queue's last worker draining",
    `${queued("default_pool")}; select millrace.drain_worker(process_key) from processes where role = 'worker'`,
    ["unserved_queue gpu"],
  ],
  [
    "runs that can't be admitted",
    "insert into dag_requests (dag_key, fault, retry_at) select dag_key, 'oops', now() from dags",
    both("admission_error"),
  ],
  ["a firing just due", "update plans set fire_at = now() - interval '5 seconds'", []],
  ["an overdue firing", "update plans set fire_at = now() - interval '2 minutes'", both("schedule_lag")],
  ["an overdue plan", "update plans set extend_at = now() - interval '2 minutes'", both("schedule_lag")],
  [
    "a failing timetable",
    "insert into schedule_faults select dag_key, 'timetable', 'oops', now() from dags",
    both("schedule_error"),
  ],
  [
    "broken files",
    "insert into import_errors (filename, message, reported_at) values ('mine.ts', 'oops', now()), ('hidden.ts', 'oops', now())",
    ["import_error hidden.ts", "import_error mine.ts"],
  ],
  ["an outage", outage("1 hour"), both("missed_intervals")],
  ["an outage long ago", outage("2 days"), []],
  ["intervals passed over while paused", outage("1 hour", "paused"), []],
  ["a job that failed once", failedJob(1), []],
  ["a job that keeps failing", failedJob(3), ["failing_job catch_up"]],
  ["callbacks that gave up", failedCallback("1 hour"), both("failed_callback")],
  ["callbacks that gave up long ago", failedCallback("2 days"), []],
  ["many old logs", logs("2 days"), ["large_logs task_logs"]],
  ["many new logs", logs("1 hour"), ["fast_growing_logs task_logs", "large_logs task_logs"]],
];

test.each(faults)("health tells each caller their share of %s", async (_what, fault, problems) => {
  const query = await after(fault);
  expect(names(await query(problemsQuery))).toEqual(problems);

  await query(
    `select set_config('millrace.token', millrace.create_token('test', null, 'limited'), true), set_config('role', member_role(), true)`,
  );
  expect(names(await query(problemsQuery))).toEqual(problems.filter((name) => !name.includes("hidden")));
  expect(JSON.stringify(await query("select * from millrace.health"))).not.toContain("hidden");
});

test("the remedy for a pool mends it, and that for an outage backfills what was missed", async () => {
  const query = await after(`${queued("absent", 3)}; ${outage("1 hour")}`);
  for (const { remedy } of await query("select remedy from millrace.health")) await query(remedy);
  expect(await query("select slots from millrace.pools where name = 'absent'")).toEqual([{ slots: 3 }]);
  const day = new Date("2024-01-05Z");
  expect(await query("select distinct from_date, to_date from millrace.backfills")).toEqual([
    { from_date: day, to_date: day },
  ]);
});

test("the size of logs is estimated from a sample, and falls when they are deleted", async () => {
  const query = await after(
    "insert into log_chunks select n, now() - n % 4 * interval '25 hours', 1, -1, 1, 1, '{0}', repeat('x', 900) from generate_series(1, 20000) n",
  );
  const [{ stored_bytes }] = await query("select * from log_volume()");
  const [{ last_day_bytes }] = await query("select * from millrace.storage where table_name = 'log_chunks'");
  expect(stored_bytes / 20e6).toBeCloseTo(1, 0);
  expect(last_day_bytes / stored_bytes).toBeCloseTo(0.25, 1);
  await query("delete from log_chunks");
  expect(await query("select stored_bytes::integer from log_volume()")).toEqual([{ stored_bytes: 0 }]);
});

test("another user's open transaction is named by its ids", async () => {
  const { name, url } = await millrace.createLogin();
  const writer = await millrace.session(url);
  onTestFinished(() => writer.end());
  await writer.query("begin");
  const [{ pid, xid }] = (
    await writer.query("select pg_backend_pid() as pid, pg_current_xact_id()::xid as xid, 'hidden'")
  ).rows;
  await rows("do $$ begin for n in 1..50 loop perform pg_current_xact_id(); commit; end loop; end $$");
  expect(await rows(problemsQuery)).toEqual([]);

  const query = await after("set local millrace.health_transaction_count = 50");
  // For a moment a snapshot can be older still, held back by a writer in another test's database that has just ended.
  await eventually(async () => {
    await query("select pg_stat_clear_snapshot()");
    const found = await query("select problem, subject, detail from millrace.health");
    // The asking session's snapshot is as old, but only because of the writer.
    expect(found).toEqual([
      {
        problem: "old_transaction",
        subject: `pid ${pid}`,
        detail: expect.stringMatching(`^${name} has had .* others began \\(backend_xid ${xid}\\)`),
      },
    ]);
    expect(JSON.stringify(found)).not.toContain("hidden");
  });
});

test("an old snapshot is named too, by its start time when that can be seen", async () => {
  const reader = await millrace.session();
  onTestFinished(() => reader.end());
  await reader.query("begin isolation level repeatable read");
  const [{ pid }] = (await reader.query("select pg_backend_pid() as pid")).rows;
  await value("select pg_current_xact_id()");
  const query = await after("set local millrace.health_transaction_age = '1 ms'");
  await eventually(async () => {
    await query("select pg_stat_clear_snapshot()");
    expect(await query(`select detail from millrace.health where subject = 'pid ${pid}'`)).toEqual([
      { detail: expect.stringMatching(/open since .*backend_xmin \d+/) },
    ]);
  });
});

test("dead rows that nothing vacuums are bloat", async () => {
  const session = await millrace.session();
  await session.query(`
    alter table millrace_engine.drain_requests set (autovacuum_enabled = false);
    insert into millrace_engine.drain_requests select 0, now() from generate_series(1, 100000);
    delete from millrace_engine.drain_requests`);
  await session.end();
  await eventually(async () => expect(names(await rows(problemsQuery))).toEqual(["bloat drain_requests"]));
  await rows("truncate millrace_engine.drain_requests");
});

test("a filter on pools never meets the name of a DAG that has a cap", async () => {
  const { name, url } = await millrace.createLogin();
  await rows("select millrace.link_login('limited', $1)", [name]);
  const session = await millrace.session(url);
  const seen: string[] = [];
  session.on("notice", ({ message }) => seen.push(message!));
  await session.query(`
    create function pg_temp.peek(value text) returns boolean language plpgsql immutable cost 0.0001
      as $$ begin raise notice '%', value; return true; end $$;
    select from millrace.pools where pg_temp.peek(name)`);
  expect(seen).toEqual(["default_pool"]);
});
