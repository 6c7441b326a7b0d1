import { expect, test } from "vitest";
import { externalTaskSensor, task, triggerDagRun } from "../../index.ts";
import { attempt, demo, secondsAfterStart } from "../../sdk/test-support/stand-in.ts";

const woken = (outcome: string, state?: string) => ({
  resume: { state: state && JSON.parse(state), event: { type: "watch", outcome, runId: "r1" } } as any,
});
const waiter = (options: object) =>
  demo(() => externalTaskSensor("t", { externalDagId: "other", timeout: { minutes: 1 }, ...options }));

test("the external sensor watches the other run until its deadline", async () => {
  const definition = waiter({
    externalTaskId: "load",
    executionDelta: { hours: 1 },
    failedStates: ["failed"],
  });
  const { deferral } = await attempt(definition, "t");
  expect(deferral).toMatchObject({
    afterMs: 60_000,
    watch: {
      dagId: "other",
      logicalDate: "2021-02-27T19:00:00.000Z",
      taskIds: ["load"],
      allowedStates: ["success"],
      failedStates: ["failed"],
    },
  });
  expect((await attempt(definition, "t", woken("allowed", deferral.state))).state).toBe("success");
  expect((await attempt(definition, "t", woken("skipped", deferral.state))).state).toBe("skipped");
  expect((await attempt(definition, "t", woken("failed", deferral.state))).error).toContain(
    'load in run "r1" of DAG "other"',
  );
  const late = {
    now: secondsAfterStart(60),
    resume: { state: JSON.parse(deferral.state), event: { type: "time" } },
  } as const;
  expect(await attempt(definition, "t", late)).toMatchObject({
    error: expect.stringMatching(
      /timed out .* for load in a run of DAG "other" with the logical date \d{4}-/,
    ),
    mayRetry: false,
  });
});

test("it waits for each date that its function gives", async () => {
  const definition = waiter({ executionDateFn: (date: any) => [date.minus({ days: 1 }), "2021-01-01"] });
  const first = (await attempt(definition, "t")).deferral;
  const second = (await attempt(definition, "t", woken("allowed", first.state))).deferral;
  expect([first.watch.logicalDate, second.watch.logicalDate]).toEqual([
    "2021-02-26T20:00:00.000Z",
    "2021-01-01T00:00:00.000Z",
  ]);
  expect((await attempt(definition, "t", woken("allowed", second.state))).state).toBe("success");
});

const trigger = (options: object, existed: boolean, setting = {}) =>
  attempt(
    demo(() =>
      triggerDagRun("t", {
        triggerDagId: "other",
        conf: { day: "{{ ds }}", n: task("a", () => 1)() },
        ...options,
      }),
    ),
    "t",
    { inputs: { a: 1 }, answers: { trigger_run: () => ({ runId: "r1", existed }) }, ...setting },
  );

test("triggerDagRun passes on a conf with templates and outputs", async () => {
  const { value, asked } = await trigger({ logicalDate: "{{ logical_date }}" }, false);
  expect(value).toBe("r1");
  expect(asked[0]).toEqual([
    "trigger_run",
    {
      dagId: "other",
      conf: '{"day":"2021-02-27","n":1}',
      logicalDate: "2021-02-27T20:00:00.000Z",
      ifExists: "fail",
      key: "only",
    },
  ]);
});

test("it skips for a run that exists, if it is told to", async () => {
  expect((await trigger({ skipWhenAlreadyExists: true, triggerRunId: "r1" }, true)).state).toBe("skipped");
  expect((await trigger({ resetDagRun: true, triggerRunId: "r1" }, true)).state).toBe("success");
});

test("it waits for the run without triggering again", async () => {
  const options = { waitForCompletion: true };
  expect((await trigger(options, false)).deferral.watch).toMatchObject({
    runId: "r1",
    allowedStates: ["success"],
    failedStates: ["failed"],
  });
  expect(await trigger(options, false, woken("allowed"))).toMatchObject({ value: "r1", asked: [] });
  expect((await trigger(options, false, woken("failed"))).error).toBe('Run "r1" of DAG "other" failed.');
});
