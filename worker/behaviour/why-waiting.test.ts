import { beforeAll, expect, test } from "vitest";
import { eventually, type Run, useInstallation } from "../test-support/installation.ts";
import { operate, steps, why } from "./test-support/steps.ts";

const millrace = useInstallation({ scheduler: false, worker: false });
const { rows } = millrace;

beforeAll(async () => {
  await millrace.define(`${steps(millrace)}
    dag("stuck", {}, () => {
      step("absent", { pool: "absent" });
      step("large", { pool: "small", poolSlots: 2 });
      step("elsewhere", { queue: "gpu" });
      step("retrying", { retries: 1, retryDelay: { hours: 1 } });
      sensor("polling", () => false, { interval: { hours: 1 } })();
      externalTaskSensor("watching", { externalDagId: "capped", externalTaskId: "t" });
      approval("sign_off", { role: "Op" });
      step("done");
      group("g", () => { step("grouped"); }, { retries: 1, prefixGroupId: false });
      chain(["u1", "u2", "u3", "u4", "u5"].map((id) => step(id, { pool: "absent" })), empty("join"));
    });
    dag("capped", { maxActiveTasks: 1 }, () => { task("t", act).map([0, 1, 2]); });
    dag("behind", { schedule: "@daily", startDate: "2020-01-01", catchup: true }, () => { step("t"); });`);
  await rows("select millrace.set_pool('small', 1)");
});

const says = (run: Run, taskId: string, ...expected: (string | RegExp)[]) =>
  eventually(async () =>
    expect(await why(millrace, run, taskId)).toEqual(
      expected.map((one) => (typeof one === "string" ? one : expect.stringMatching(one))),
    ),
  );

test("a run that can't start says what it lacks", async () => {
  const run = await millrace.trigger("behind");
  await rows("select millrace.pause_dag('capped')");
  await says(
    run,
    "t",
    /^no_interval: Its run waits for a scheduler/,
    "catching_up: Its run waits while the DAG catches up on earlier intervals, from 2020-01-01 00:00:00 UTC",
    "no_worker: Its run can't start, since no worker is running",
  );
  await millrace.startWorker({ queues: ["default"] });
  await says(
    await millrace.trigger("capped", { t: "hang" }, "2001-01-01Z"),
    "t",
    "paused: The DAG 'capped' is paused",
  );
});

test("a mapped task answers for its first waiting item, or for the one that is named", async () => {
  const runId = await millrace.value("select run_id from millrace.dag_runs where dag_id = 'capped'");
  const run = { dagId: "capped", runId };
  await rows("select millrace.unpause_dag('capped')");
  await millrace.reaches(run, { "t[0]": "running" });
  expect(await operate(millrace, run, "why_waiting", "'t'")).toEqual([
    {
      map_index: 1,
      reason: "dag_limit",
      message: `It waits for room in its DAG's maxActiveTasks (1), taken by capped.t[0] in '${runId}'`,
      details: {
        limit: 1,
        needs: 1,
        holders: [{ dag_id: "capped", run_id: runId, task_id: "t", map_index: 0, slots: 1 }],
      },
      until: null,
    },
  ]);
  expect(await why(millrace, run, "t", 0)).toEqual(["running: It isn't waiting: it is running"]);
});

test("each kind of wait has its own answer", async () => {
  const run = await millrace.trigger("stuck", { retrying: "fail", grouped: "fail" });
  await says(run, "absent", "missing_pool: It needs the pool 'absent', which does not exist");
  await says(run, "large", "pool_too_small: It needs 2 of the slots of the pool 'small', which has 1");
  await says(run, "elsewhere", "no_worker: No live worker serves its queue, 'gpu'");
  await says(run, "retrying", /^retry: It has failed, and makes try 2 at \d{4}/);
  await says(run, "polling", /^next_check: It is deferred, and goes on or checks again at \d{4}/);
  await says(run, "watching", /^other_dag: It waits for tasks of the run for .* of the DAG 'capped'/);
  await says(run, "sign_off", /^approval: It waits for someone with the role 'Op' to decide/);
  await says(run, "done", "ended: It isn't waiting: it has ended as success");
  await says(
    run,
    "join",
    "upstream: It waits for the upstream tasks 'u1' (queued), 'u2' (queued), 'u3' (queued) and 2 more",
  );

  await says(run, "grouped", /^group_retry: Its group, 'g', has failed and is tried again at/);

  await rows(`update millrace_engine.waits set due_at = now() - interval '1 second' where kind = 'retry';
    update millrace_engine.group_tries set due_at = now() - interval '1 second'`);
  const noScheduler = "no_scheduler: Its time has come, but no scheduler is running to wake it";
  await says(run, "retrying", /^retry/, noScheduler);
  await says(run, "grouped", /^group_retry/, noScheduler);
});
