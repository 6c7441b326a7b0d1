import { afterAll, beforeAll, expect, test } from "vitest";
import { startSlack } from "../../../worker/operators/slack/test-support/stand-in.ts";
import { checkLateness } from "../../../worker/scheduler/lateness.ts";
import { eventually, useInstallation } from "../../../worker/test-support/installation.ts";

const slack = await startSlack();
const millrace = useInstallation({ scheduler: false, worker: false });
const leaseSeconds = 86_400;
const secretsEnvironment = {
  MILLRACE_CONN_SLACK_API_DEFAULT: JSON.stringify(slack.connections.slack_api_default),
};
afterAll(() => slack.close());

/** Each alarm as the hour at which its run was due, its kind and its outcome. */
const alarmsOf = (dagId: string) =>
  millrace.column(
    `select concat_ws(' ', to_char(due_at at time zone 'UTC', 'HH24:MI'), kind, outcome) from millrace.late_runs
     where dag_id = $1 order by deadline`,
    [dagId],
  );

const succeeded = (dagId: string, count: number) =>
  eventually(async () =>
    expect(await millrace.column("select state from millrace.dag_runs where dag_id = $1", [dagId])).toEqual(
      Array(count).fill("success"),
    ),
  );

// No scheduler runs from 00:30 to 04:20.
beforeAll(async () => {
  await millrace.setClock("2031-03-03 00:30Z");
  await millrace.define(`import { slackNotifier } from "millrace/slack";
    const late = { startBy: { minutes: 10 } };
    const say = async ({ state, render }) => console.log(state, await render("{{ data_interval_end | ts }} {{ exception }}"));
    const define = (id, options) => dag(id, { schedule: "@hourly", late, ...options }, () => { empty("t"); });
    define("hourly", { onLate: [say, slackNotifier({ channel: "ops" })] });
    define("history", { schedule: "@daily", catchup: true, startDate: "2031-02-20", late: { ...late, endBy: "00:20" } });
    define("paused", { schedule: "0 1 * * *", catchup: "latest", pausedOnCreation: true });
    for (const id of ["skipped", "moved", "moved_a_little"]) define(id, { schedule: "0 1 * * *" });
    define("delayed", { schedule: { summary: "04:15 after each day", next(after) {
      const start = after.startOf("day").plus({ days: 1 });
      return { start, end: start.plus({ days: 1 }), runAt: start.plus({ days: 1, hours: 4, minutes: 15 }) };
    } } });`);
  await millrace.startWorker({ leaseSeconds });
  const scheduler = await millrace.startScheduler({ leaseSeconds });
  await millrace.value("select millrace.backfill('hourly', '2031-03-01 00:00Z', '2031-03-01 01:00Z')");
  await Promise.all([succeeded("history", 11), succeeded("hourly", 2)]);
  await eventually(async () =>
    expect(await millrace.column("select distinct dag_id from millrace.upcoming_runs")).toHaveLength(6),
  );
  await scheduler.stop();
  await millrace.rows(`
    select millrace.skip_run('skipped', run_id), millrace.move_run('moved', run_id, '2031-03-03 04:15Z'),
      millrace.move_run('moved_a_little', run_id, '2031-03-03 02:00Z')
    from (values ('scheduled__2031-03-02T01:00:00+00:00')) planned (run_id)`);
  await checkLateness(millrace.db);
  await millrace.setClock("2031-03-03 04:20Z");
});

test("due runs that nobody makes are late, by the time that they were moved to", async () => {
  const session = await millrace.session();
  // The same deadlines are judged again below, once a scheduler has made the runs.
  await session.query("begin; select millrace_engine.check_lateness()");
  const { rows } = await session.query(
    "select dag_id, count(*)::integer from millrace.late_runs group by 1 order by 1",
  );
  await session.query("rollback");
  expect(rows).toEqual([
    { dag_id: "hourly", count: 4 },
    { dag_id: "moved_a_little", count: 1 },
  ]);
});

test("after an outage, runs that started late or were passed over are told of, and no others", async () => {
  const session = await millrace.session();
  await session.query("begin; select from millrace_engine.late_progress for update");
  await millrace.value("select millrace.unpause_dag('paused')");
  await millrace.startScheduler({ leaseSeconds, secretsEnvironment });
  await Promise.all([
    succeeded("hourly", 3),
    ...["paused", "moved", "moved_a_little", "delayed"].map((dagId) => succeeded(dagId, 1)),
  ]);
  await session.query("select millrace_engine.check_lateness(); commit");

  expect(await alarmsOf("hourly")).toEqual([
    "01:00 not_started dropped",
    "02:00 not_started dropped",
    "03:00 not_started dropped",
    "04:00 not_started started",
  ]);
  expect(await alarmsOf("moved_a_little")).toEqual(["02:00 not_started started"]);
  expect(await millrace.column("select distinct dag_id from millrace.late_runs")).toHaveLength(2);

  const late = (hour: number) =>
    `2031-03-03T0${hour}:00:00+00:00 Run scheduled__2031-03-03T0${hour - 1}:00:00+00:00 of hourly had not started by 2031-03-03 0${hour}:10 (UTC).`;
  const passedOver = "It was passed over after an outage, and runs only if it is backfilled.";
  await eventually(async () =>
    expect(await millrace.column("select line from millrace.callback_logs order by run_id")).toEqual([
      `null ${late(2)} ${passedOver}`,
      `null ${late(3)} ${passedOver}`,
      `success ${late(4)} It started 10 min late. 4 runs are late in this way: see millrace.late_runs.`,
    ]),
  );
  expect(slack.messages.map(({ attachments }) => attachments[0].fallback)).toEqual(
    Array(3).fill("DAG hourly is late"),
  );
  expect(JSON.stringify(slack.messages)).toContain("It started 10 min late");
});

test("an alarm for a run that is held up stays open, and follows the run once it is made", async () => {
  const session = await millrace.session();
  await session.query(`begin;
    select from millrace_engine.plans join millrace_engine.dags using (dag_key) where dag_id = 'hourly' for no key update of plans`);
  await millrace.setClock("2031-03-03 05:11Z");
  const last = async () => {
    await checkLateness(millrace.db);
    return (await millrace.rows("select * from millrace.late_runs order by deadline desc"))[0];
  };
  await eventually(async () =>
    expect(await last()).toMatchObject({
      is_open: true,
      has_run: false,
      message: expect.stringContaining("It was due at 2031-03-03 05:00, and no scheduler has made it."),
    }),
  );
  await session.query("commit");
  await millrace.advanceClock("1 minute");
  await eventually(async () => expect(await last()).toMatchObject({ outcome: "started", has_run: true }));
  expect(await alarmsOf("hourly")).toHaveLength(5);
  await eventually(() => expect(slack.messages).toHaveLength(4));
});
