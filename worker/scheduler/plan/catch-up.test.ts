import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { eventually } from "../../../db/test-support/database.ts";
import { dates } from "../../sdk/schedule.ts";
import { createBench, short, startBench } from "./test-support/bench.ts";

const daily = { schedule: "@daily", startDate: "2025-01-01" };
const modes = { never: false, latest: "latest", all: true } as const;

async function publishEachMode(bench, options: object) {
  for (const [dagId, catchup] of Object.entries(modes)) await bench.publish(dagId, { ...options, catchup });
  await bench.settle();
}

test("the recorded Airflow schedules become the same runs", async () => {
  const file = new URL("../timetables/fixtures/schedules.json", import.meta.url);
  const { cases } = JSON.parse(readFileSync(file, "utf8"));
  const bench = await startBench("2060-01-01Z");
  for (const [index, { edges, ...options }] of cases.entries()) {
    await bench.publish(`case_${index}`, { ...options, endDate: edges.at(-2), catchup: true });
  }
  await bench.drain();
  for (const [index, { edges }] of cases.entries()) {
    const expected = edges.slice(1).map((end, run) => `${short(edges[run])} ${short(end)}`);
    expect(await bench.runs(`case_${index}`)).toEqual(expected);
  }
  expect(await bench.rows("select distinct state from millrace.dag_runs")).toEqual([{ state: "success" }]);
  expect(await bench.value("select min(run_id) from millrace.dag_runs where dag_id = 'case_0'")).toBe(
    "scheduled__2022-01-01T00:00:00+00:00",
  );
});

describe("each catchup mode", () => {
  test("for a new DAG runs nothing, the latest interval, or all of them", async () => {
    const bench = await startBench("2025-01-04T12:00Z");
    await publishEachMode(bench, daily);
    expect(await bench.runs("never")).toEqual([]);
    expect(await bench.missed("never")).toEqual(["2025-01-01 2025-01-03 new", "2025-01-03 2025-01-04 new"]);
    expect(await bench.runs("latest")).toEqual(["2025-01-03 2025-01-04"]);
    expect(await bench.runs("all")).toHaveLength(3);
    expect(await bench.missed("all")).toEqual([]);
    expect(await bench.rows("select distinct next_run_at from millrace.dags")).toEqual([
      { next_run_at: new Date("2025-01-05Z") },
    ]);
  });

  test("after an outage runs the latest missed interval, or all of them", async () => {
    const bench = await startBench("2025-01-01T12:00Z");
    await publishEachMode(bench, daily);
    await bench.jumpTo("2025-01-04T12:00Z");
    for (const dagId of ["never", "latest"]) {
      expect(await bench.runs(dagId)).toEqual(["2025-01-03 2025-01-04"]);
      expect(await bench.missed(dagId)).toEqual([
        "2025-01-01 2025-01-02 outage",
        "2025-01-02 2025-01-03 outage",
      ]);
    }
    expect(await bench.runs("all")).toHaveLength(3);
  });

  test("after a pause runs nothing, the latest interval, or all of them", async () => {
    const bench = await startBench("2025-01-01T12:00Z");
    await publishEachMode(bench, daily);
    await bench.rows("select millrace.pause_dag(dag_id) from millrace.dags");
    await bench.jumpTo("2025-02-10T12:00Z");
    expect(
      await bench.rows("select from millrace.dag_runs union all select from millrace.upcoming_runs"),
    ).toEqual([]);
    await bench.rows("select millrace.unpause_dag(dag_id) from millrace.dags");
    await bench.settle();
    expect(await bench.runs("never")).toEqual([]);
    expect(await bench.missed("never")).toHaveLength(40);
    expect(await bench.runs("latest")).toEqual(["2025-02-09 2025-02-10"]);
    expect(await bench.runs("all")).toHaveLength(40);
  });

  test("after a change of schedule runs nothing, the latest interval, or all that no run covered", async () => {
    const bench = await startBench("2025-01-01T12:00Z");
    await publishEachMode(bench, daily);
    await bench.jumpTo("2025-01-02T13:00Z");
    await publishEachMode(bench, { ...daily, schedule: "0 */6 * * *" });
    const [old, first, second] = [
      "2025-01-01 2025-01-02",
      "2025-01-02 2025-01-02T06:00",
      "2025-01-02T06:00 2025-01-02T12:00",
    ];
    expect(await bench.runs("never")).toEqual([old]);
    expect(await bench.missed("never")).toEqual([`${first} rescheduled`, `${second} rescheduled`]);
    expect(await bench.runs("latest")).toEqual([old, second]);
    expect(await bench.runs("all")).toEqual([old, first, second]);
  });
});

test("a run is made when its interval ends, with nothing to prompt it", async () => {
  const bench = await startBench("2025-01-01T00:00Z");
  await bench.publish("often", { schedule: { seconds: 1 } });
  await eventually(async () => expect((await bench.runs("often")).length).toBeGreaterThan(1));
  expect(await bench.rows("select from millrace_engine.runs where queued_at < data_interval_end")).toEqual(
    [],
  );
});

test("a year's outage of a job for each minute leaves one run and a short list", async () => {
  const bench = await startBench("2025-01-01T00:00:01Z");
  await bench.publish("often", { schedule: "* * * * *" });
  await bench.jumpTo("2026-01-01T00:00:01Z");
  expect(await bench.runs("often")).toEqual(["2025-12-31T23:59 2026-01-01"]);
  const missed = await bench.missed("often");
  expect(missed).toHaveLength(17);
  expect(missed.at(-1)).toBe("2025-01-01T00:16 2025-12-31T23:59 outage");
});

test("a Friday job paused on Friday afternoon and unpaused on Monday waits for next Friday", async () => {
  const bench = await startBench("2025-01-10T15:00Z");
  await bench.publish("friday", { schedule: "0 18 * * FRI" });
  await bench.settle();
  await bench.rows("select millrace.pause_dag('friday')");
  await bench.jumpTo("2025-01-13T09:00Z");
  await bench.rows("select millrace.unpause_dag('friday')");
  expect(await bench.value("select next_run_at from millrace.dags")).toEqual(new Date("2025-01-17T18:00Z"));
  await bench.jumpTo("2025-01-17T18:00Z");
  expect(await bench.runs("friday")).toEqual(["2025-01-10T18:00 2025-01-17T18:00"]);
  expect(await bench.missed("friday")).toEqual(["2025-01-03T18:00 2025-01-10T18:00 paused"]);
});

test.each([
  { description: "new" },
  { endDate: "2030-01-01" },
  { startDate: "2024-01-01" },
  { schedule: "0 0 * * *" },
])("deploying %j during an outage drops no due run", async (change) => {
  const bench = await startBench("2025-01-01T12:00Z");
  await bench.publish("job", daily);
  await bench.settle();
  await bench.scheduler.stop();
  await bench.database.setClock("2025-01-02T12:00Z");
  await bench.publish("job", { ...daily, ...change });
  await bench.publish("job", { ...daily, ...change, tags: ["again"] });
  await bench.startScheduler();
  await bench.settle();
  expect(await bench.runs("job")).toEqual(["2025-01-01 2025-01-02"]);
});

test.each([
  [{ startDate: "2030-01-01" }, {}],
  [{ endDate: "2025-01-01" }, {}],
  [{}, { timezone: "Asia/Tokyo" }],
])("changing %j to %j makes no run in the past", async (before, after) => {
  const bench = await startBench("2025-01-03T12:00Z");
  await bench.publish("job", { ...daily, ...before });
  await bench.jumpTo("2025-01-05T18:00Z");
  const earlier = await bench.runs("job");
  await bench.publish("job", { ...daily, ...after });
  await bench.settle();
  expect(await bench.runs("job")).toEqual(earlier);
  expect((await bench.upcoming("job")).length).toBeGreaterThanOrEqual(8);
});

test("going from hourly to daily loses neither the day's run nor its hours", async () => {
  const bench = await startBench("2025-01-01T02:30Z");
  await bench.publish("job", { ...daily, schedule: "@hourly", catchup: true });
  await bench.settle();
  await bench.publish("job", { ...daily, catchup: true });
  await bench.jumpTo("2025-01-02T00:30Z");
  expect((await bench.runs("job")).slice(1)).toEqual([
    "2025-01-01T01:00 2025-01-01T02:00",
    "2025-01-01T02:00 2025-01-02",
  ]);
});

test("turning catchup on runs what was passed over, and nothing twice", async () => {
  const bench = await startBench("2025-01-05T12:00Z");
  await bench.publish("job", { ...daily, catchup: "latest" });
  await bench.settle();
  await bench.publish("job", { ...daily, catchup: true });
  await bench.settle();
  expect(await bench.runs("job")).toHaveLength(4);
  expect(await bench.missed("job")).toEqual([]);
});

test("@once runs once, however often it is deployed, paused or redated", async () => {
  const bench = await startBench("2025-06-01Z");
  await bench.publish("dated", { schedule: "@once", startDate: "2025-01-01" });
  await bench.publish("undated", { schedule: "@ONCE", pausedOnCreation: true });
  await bench.publish("later", { schedule: "@once", startDate: "2025-07-01" });
  await bench.jumpTo("2025-06-02Z");
  await bench.rows("select millrace.unpause_dag('undated')");
  await bench.settle();
  await bench.publish("dated", { schedule: "@once", startDate: "2025-02-01", catchup: true });
  await bench.publish("undated", { schedule: "@once", timezone: "Asia/Tokyo" });
  expect(await bench.runs("later")).toEqual([]);
  await bench.jumpTo("2025-08-01Z");
  expect(await bench.runs("dated")).toEqual(["2025-01-01 2025-01-01"]);
  expect(await bench.runs("undated")).toHaveLength(1);
  expect(await bench.runs("later")).toEqual(["2025-07-01 2025-07-01"]);
});

test("a list of dates runs at each that is still to come, and then ends", async () => {
  const bench = await startBench("2025-02-01Z");
  await bench.publish("job", { schedule: dates(["2025-01-15", "2025-02-15"]) });
  await bench.jumpTo("2025-03-01Z");
  expect(await bench.runs("job")).toEqual(["2025-02-15 2025-02-15"]);
  expect(await bench.value("select next_run_at from millrace.dags")).toBeNull();
});

test("an open transaction that paused one DAG holds up no other, and its rollback loses nothing", async () => {
  const bench = await startBench("2025-01-01T12:00Z");
  for (const dagId of ["held", "free"]) await bench.publish(dagId, daily);
  await bench.settle();
  const session = await bench.database.session();
  await session.query("begin; select millrace.pause_dag('held')");
  await bench.database.setClock("2025-01-02T12:00Z");
  await eventually(async () => expect(await bench.runs("free")).toHaveLength(1));
  expect(await bench.exchange()).toMatchObject([{ dagId: "free" }]);
  await session.query("rollback");
  await eventually(async () => expect(await bench.runs("held")).toHaveLength(1));
});

test("with two schedulers, one run at a time goes oldest first through catch-up and manual runs", async () => {
  const bench = await createBench("2025-06-01T12:00Z");
  await bench.publish("job", { ...daily, catchup: true, maxActiveRuns: 1 });
  await bench.rows(
    "select millrace.trigger_dag('job', run_id => 'now', data_interval_start => now(), data_interval_end => now())",
  );
  await bench.rows(
    "select millrace.trigger_dag('job', run_id => 'april', logical_date => '2025-04-20 06:00Z')",
  );
  expect(await bench.exchange()).toEqual([]);

  await Promise.all([bench.startScheduler(), bench.startScheduler()]);
  await bench.settle();
  expect((await bench.runs("job")).length).toBeLessThan(70);
  const batches = await bench.drain();
  expect(batches.map((batch) => batch.length)).toEqual(Array(151 + 2).fill(1));
  const order = batches.map(([claim]) => claim.date);
  expect(order).toEqual([...new Set(order)].sort());
});

test("only the newest due interval counts as the latest, even before the others have runs", async () => {
  const bench = await startBench("2025-01-03T12:00Z");
  await bench.publish("job", { ...daily, catchup: true });
  await bench.settle();
  await bench.rows("select millrace.trigger_dag('job')");
  const claims = await bench.exchange();
  const answers = () =>
    Promise.all(claims.map(async (claim) => (await bench.ask(claim, "is_latest")).isLatest));
  expect(await answers()).toEqual([false, true, true]);
  await bench.scheduler.stop();
  await bench.database.setClock("2025-01-04T12:00Z");
  expect(await answers()).toEqual([false, false, true]);
});
