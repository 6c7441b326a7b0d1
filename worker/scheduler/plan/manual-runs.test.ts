import { expect, test } from "vitest";
import { startBench } from "./test-support/bench.ts";

test("a manual run gets the latest complete interval with no scheduler's help", async () => {
  const bench = await startBench("2025-03-09T12:00Z");
  const timezone = "America/New_York";
  const expected = {
    cron: [{ schedule: "30 2 * * *", timezone }, "2025-03-08T07:30 2025-03-09T07:30"],
    hours: [{ schedule: { hours: 6 } }, "2025-03-09T06:00 2025-03-09T12:00"],
    days: [{ schedule: { days: 1 }, timezone }, "2025-03-08T13:00 2025-03-09T12:00"],
    firing: [{ schedule: "@daily", logicalDate: "firing" }, "2025-03-09T12:00 2025-03-09T12:00"],
    none: [{}, "2025-03-09T12:00 2025-03-09T12:00"],
  } as const;
  for (const [dagId, [options]] of Object.entries(expected)) await bench.publish(dagId, options);
  await bench.settle();
  await bench.scheduler.stop();
  await bench.rows(
    "select millrace.trigger_dag(dag_id, logical_date => '2025-03-09 12:00Z') from millrace.dags",
  );
  for (const [dagId, [, interval]] of Object.entries(expected))
    expect(await bench.runs(dagId)).toEqual([interval]);
});

test("manual runs dated outside the plan get their intervals from a scheduler, and then start", async () => {
  const bench = await startBench("2025-01-01T12:00Z");
  await bench.publish("job", { schedule: "@monthly", timezone: "Asia/Tokyo" });
  await bench.rows(`
    select millrace.trigger_dag('job', logical_date => moment)
    from unnest('{2020-03-15Z, 2020-03-31 15:00Z, 2040-01-15Z}'::timestamptz[]) moment`);
  expect((await bench.drain()).flat()).toHaveLength(3);
  expect(await bench.runs("job")).toEqual([
    "2020-01-31T15:00 2020-02-29T15:00",
    "2020-02-29T15:00 2020-03-31T15:00",
    "2039-11-30T15:00 2039-12-31T15:00",
  ]);
});
