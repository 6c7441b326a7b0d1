import { DateTime } from "luxon";
import { beforeAll, expect, test } from "vitest";
import { checkLateness } from "../../../worker/scheduler/lateness.ts";
import { eventually, useInstallation } from "../../../worker/test-support/installation.ts";

const millrace = useInstallation({ scheduler: false, worker: false });

beforeAll(async () => {
  await millrace.setClock("2031-03-03 00:00+09");
  await millrace.define(`
    const onLate = ({ event, runId, state, error }) => console.log([event, runId, state, error].join("|"));
    const late = { startBy: { minutes: 10 }, endBy: { hours: 1 } };
    const gate = (id) => task(id, () => 1, { pool: "gate" })();
    dag("stuck", { late, onLate, maxActiveRuns: 1, timezone: "Asia/Tokyo" }, () => { chain(gate("load"), empty("report")); });
    dag("prompt", { late }, () => { empty("t"); });
    dag("burst", { late: { startBy: { minutes: 10 } }, onLate, pausedOnCreation: true }, () => { empty("t"); });
    dag("slow", { late: { slow: true } }, () => { gate("t"); });
    dag("plain", {}, () => { gate("t"); });
    dag("zoneless", { late: { startBy: { minutes: 10 }, endBy: "09:00" }, pausedOnCreation: true }, () => { empty("t"); });`);
  await millrace.value("select millrace.set_pool('gate', 0)");
  await millrace.startWorker({ leaseSeconds: 86_400 });
});

/** Checks as three schedulers would. */
async function checkAt(time?: string) {
  if (time) await millrace.setClock(`${time}+09`);
  await Promise.all([1, 2, 3].map(() => checkLateness(millrace.db)));
}

const alarmsOf = (dagId: string, columns = "concat_ws(' ', run_id, kind, outcome)") =>
  millrace.column(`select ${columns} from millrace.late_runs where dag_id = $1 order by deadline, run_id`, [
    dagId,
  ]);

async function trigger(dagId: string, runId: string) {
  await millrace.value("select millrace.trigger_dag($1, run_id => $2)", [dagId, runId]);
  return { dagId, runId };
}

/** Adds runs that ended long ago, oldest first. */
const addHistory = (dagId: string, minutes: number[], state = "success") =>
  millrace.rows(
    `insert into millrace_engine.runs
       (dag_key, version_key, run_type, state, logical_date, queued_at, start_date, end_date, dag_id, run_id, conf)
     select dag_key, version_key, 'manual', $3, at, at, at, at + minutes * interval '1 minute', dag_id, gen_random_uuid(), '{}'
     from millrace_engine.dags, unnest($2::integer[]) with ordinality m (minutes, n), lateral (
       select timestamptz '2020-01-01Z' + (n + (select count(*) from millrace_engine.runs)) * interval '1 hour'
     ) a (at) where dag_id = $1`,
    [dagId, minutes, state],
  );

test.each([
  ["2031-03-03T06:00+09:00", "09:00", "Asia/Tokyo", "2031-03-03T09:00+09:00"],
  ["2031-03-03T09:00+09:00", "09:00", "Asia/Tokyo", "2031-03-04T09:00+09:00"],
  ["2031-03-08T23:00-05:00", "06:00", "America/New_York", "2031-03-09T06:00-04:00"],
  ["2031-03-09T01:00-05:00", "02:30", "America/New_York", "2031-03-09T03:30-04:00"],
  ["2031-11-02T01:45-04:00", "01:30", "America/New_York", "2031-11-02T01:30-05:00"],
  ["2011-12-29T23:00-10:00", "09:00", "Pacific/Apia", "2011-12-31T09:00+14:00"],
])("after %s, %s in %s is %s", async (due, time, zone, deadline) => {
  expect(
    await millrace.value("select millrace_engine.deadline_after($1, $2, $3)", [due, { time }, zone]),
  ).toEqual(new Date(deadline));
});

test("a time of day is the next that luxon shows on the clock, around every clock change of a year", async () => {
  for (const zone of ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"]) {
    const rows = await millrace.rows(
      `select due, millrace_engine.deadline_after(due, '{"time": "04:15"}', $1) as deadline
       from generate_series(timestamptz '2024-01-01Z', '2025-01-01Z', '11 hours 7 minutes') due`,
      [zone],
    );
    const next = (due: Date) =>
      [0, 1]
        .map((days) =>
          DateTime.fromJSDate(due, { zone }).plus({ days }).set({ hour: 4, minute: 15 }).toJSDate(),
        )
        .find((candidate) => candidate > due);
    expect(rows.filter(({ due, deadline }) => +deadline !== +next(due)!)).toEqual([]);
  }
});

test("a stuck run raises each alarm once, and it closes when the run gets there", async () => {
  await checkAt("2031-03-03 06:00");
  const first = await trigger("stuck", "first");
  const second = await trigger("stuck", "second");
  await millrace.reaches(first, { load: "queued" });
  await millrace.ended(await trigger("prompt", "only"));
  await checkAt("2031-03-03 06:09");
  expect(await alarmsOf("stuck")).toEqual([]);

  await checkAt("2031-03-03 06:11");
  await checkAt("2031-03-03 07:01");
  expect(await alarmsOf("stuck", "regexp_replace(message, '(\\d\\d:\\d\\d):\\d\\d', '\\1')")).toEqual([
    "Run second of stuck had not started by 2031-03-03 06:10 (Asia/Tokyo). It is still queued.",
    "Run first of stuck had not ended by 2031-03-03 07:00 (Asia/Tokyo). Unfinished: load and report.",
    "Run second of stuck had not ended by 2031-03-03 07:00 (Asia/Tokyo). It is still queued.",
  ]);
  const metrics = (name: string) =>
    millrace.rows(
      "select labels ->> 'kind' as kind, value from millrace.read_metrics() where name = $1 order by 1",
      [name],
    );
  expect(await metrics("late_alarms.open")).toEqual([
    { kind: "not_ended", value: 2 },
    { kind: "not_started", value: 1 },
  ]);

  await millrace.value("select millrace.cancel_run('stuck', 'first')");
  await millrace.reaches(second, { load: "queued" });
  await checkAt("2031-03-03 07:02");
  expect(await alarmsOf("stuck")).toEqual([
    "second not_started started",
    "first not_ended ended",
    "second not_ended",
  ]);
  await millrace.rows("select millrace_engine.tally_metrics(false)");
  expect(await metrics("late_alarms.raised")).toEqual([
    { kind: "not_ended", value: 2 },
    { kind: "not_started", value: 1 },
  ]);
  expect(
    await millrace.column("select run_id from millrace.callbacks where event = 'late' order by 1"),
  ).toEqual(["first", "second", "second"]);
  expect(await alarmsOf("prompt")).toEqual([]);
});

test("a run that was on time is not late when it is cleared", async () => {
  await millrace.rows("select millrace.pause_dag('prompt'), millrace.clear_tasks('prompt', 'only')");
  await checkAt("2031-03-03 09:00");
  expect(await millrace.state({ dagId: "prompt", runId: "only" })).toBe("queued");
  expect(await alarmsOf("prompt")).toEqual([]);
});

test("a burst of late runs is listed whole, and calls onLate three times", async () => {
  await millrace.rows(
    "select millrace.trigger_dag('burst', run_id => 'r' || n) from generate_series(10, 49) n",
  );
  await checkAt("2031-03-03 09:11");
  expect(await alarmsOf("burst")).toHaveLength(40);
  const said = await millrace.column(
    "select subject_error from millrace_engine.callbacks where subject_error like '% of burst %' order by callback_key",
  );
  expect(said).toHaveLength(3);
  expect(said[2]).toMatch(/^Run r49 .* still queued. The DAG is paused. 40 runs are late in this way/);
});

test("an open transaction that deletes a late run holds up no check, and the alarm goes with the run", async () => {
  const session = await millrace.session();
  await session.query("begin; select millrace.delete_run('burst', 'r49')");
  await millrace.value("select millrace.cancel_run('burst', 'r48')");
  await checkAt();
  await session.query("commit");
  expect((await alarmsOf("burst")).slice(-2)).toEqual(["r47 not_started", "r48 not_started ended"]);
});

test("a running run is expected to take the median of its last ten successes, and is slow at twice that", async () => {
  await checkAt("2031-03-03 10:00");
  await millrace.reaches(await trigger("slow", "now"), { t: "queued" });
  await millrace.reaches(await trigger("plain", "now"), { t: "queued" });
  const expected = (dagId: string) =>
    millrace.column(
      `select (expected_end - start_date)::text from millrace.dag_runs where dag_id = $1 and expected_end is not null`,
      [dagId],
    );
  expect(await expected("plain")).toEqual([]);
  await addHistory("plain", [...Array(20).fill(500), 1, 2, 3, 4, 5, 7, 8, 9, 10, 900]);
  await addHistory("plain", Array(30).fill(0), "failed");
  expect(await expected("plain")).toEqual(["00:06:00"]);

  await addHistory("slow", [1, 1]);
  await checkAt("2031-03-03 10:30");
  await addHistory("slow", [20, 20, 20]);
  await checkAt("2031-03-03 10:39");
  expect(await alarmsOf("slow")).toEqual([]);
  await checkAt("2031-03-03 10:41:10");
  expect(await alarmsOf("slow", "message")).toEqual([
    "Run now of slow has been running for 41 min, and usually takes 20 min. Unfinished: t.",
  ]);
});

test("someone who sees one DAG sees only its alarms and expected ends", async () => {
  const login = await millrace.createLogin();
  await millrace.rows(`
    select millrace.create_role('few'), millrace.grant_permission('few', 'read_dags', 'slow');
    select millrace.create_user('limited', null, '{few}'), millrace.link_login('limited', '${login.name}')`);
  const { rows } = await (
    await millrace.session(login.url)
  ).query(`
    select dag_id from millrace.late_runs union all select dag_id from millrace.dag_runs where expected_end is not null`);
  expect(rows).toEqual([{ dag_id: "slow" }, { dag_id: "slow" }]);
});

test("a zone that PostgreSQL lacks is reported, and stops no other alarm", async () => {
  await millrace.rows(`update millrace_engine.dag_versions set schedule = schedule || '{"timezone": "Atlantis/Capital"}'
    where alarms #>> '{endBy,time}' is not null`);
  await trigger("zoneless", "r");
  await expect(checkAt("2031-03-03 11:00")).rejects.toThrow("doesn't know the time zone of zoneless");
  await eventually(async () => expect(await alarmsOf("zoneless")).toEqual(["r not_started"]));
});
