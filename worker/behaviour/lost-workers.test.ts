import { once } from "node:events";
import { expect, test } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { steps } from "./test-support/steps.ts";

const millrace = useInstallation({ scheduler: false, worker: false });

test("lost workers use up their own allowance, at once, before they touch a task's retries", async () => {
  await millrace.define(`${steps(millrace)}
    dag("spot", { defaults: { retryDelay: { hours: 1 } } }, () => {
      step("plain");
      step("once", { lostWorkerRetries: 1 });
      step("then_own", { lostWorkerRetries: 1, retries: 1 });
      step("own_kept", { lostWorkerRetries: 2, retries: 1 });
    });`);
  const run = await millrace.trigger("spot", {
    plain: "hang",
    once: "hang",
    then_own: "hang",
    own_kept: ["hang", "hang", "fail"],
  });

  async function loseWorker(tryNumber: number) {
    const worker = await millrace.spawnWorker();
    await eventually(async () => expect(await millrace.log(run, "own_kept", tryNumber)).not.toEqual([]));
    worker.kill("SIGKILL");
    await once(worker, "exit");
    // As when its lease has run out.
    await millrace.rows(
      "select millrace_engine.end_process(worker_id, 'lost') from millrace.workers where pid = $1",
      [worker.pid],
    );
    await millrace.rows("select millrace_engine.sweep_leases(0)");
  }

  await loseWorker(1);
  expect(await millrace.states(run)).toEqual({
    plain: "failed",
    once: "queued",
    then_own: "queued",
    own_kept: "queued",
  });
  await loseWorker(2);
  expect(await millrace.states(run)).toMatchObject({
    once: "failed",
    then_own: "up_for_retry",
    own_kept: "queued",
  });
  await millrace.startWorker();
  await millrace.reaches(run, { own_kept: "up_for_retry" });
  expect(await millrace.byTask(run, "array[try_number, max_tries]")).toEqual({
    plain: [1, 1],
    once: [2, 2],
    then_own: [2, 3],
    own_kept: [3, 4],
  });
});
