import { beforeAll, expect, test } from "vitest";
import { startProxy } from "../../db/test-support/proxy.ts";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { allDie, useTraces } from "../test-support/traces.ts";

const installation = useInstallation({ scheduler: false, worker: false });
const traces = useTraces(installation);
const leaseSeconds = 3;

beforeAll(async () => {
  await traces.define(`
    const onSuccess = async ({ conf: { pool } }) => { note(pool, process.pid); await gate(pool); note(pool + "-called", 1); };
    dag("calls_back", {}, () => { task("t", () => 1, { onSuccess })(); });
    dag("retries", {}, () => {
      task("t", () => { if (context().tryNumber === 1) throw new Error("once"); }, { retries: 1, retryDelay: { seconds: 0.2 } })();
    });`);
  await installation.startWorker({ leaseSeconds: 10 });
});

test.for(["named", "unnamed"])(
  "a killed scheduler's runners die, and its %s pool's jobs go to another",
  async (pool) => {
    const killed = await installation.spawnScheduler({ leaseSeconds });
    await installation.trigger("calls_back", { pool });
    const pids = (await traces.lines(pool, 1)).map(Number);
    killed.kill("SIGKILL");
    await allDie(pids);
    // As if it had died between locking the job and the renewal that names the pool.
    if (pool === "unnamed") await installation.rows("update millrace_engine.processes set job_pools = '{}'");
    traces.open(pool);
    const successor = await installation.startScheduler({ leaseSeconds });
    await traces.lines(`${pool}-called`, 1);
    const locked = "select count(*)::int from millrace_jobs.jobs where locked_at is not null";
    await eventually(async () => expect(await installation.value(locked)).toBe(0));
    await successor.stop();
  },
);

test("timers fire again after the scheduler's connections broke or went silent", async () => {
  const proxy = await startProxy(installation.url);
  const scheduler = await installation.startScheduler({ url: proxy.url, leaseSeconds });
  for (const fault of [() => undefined, () => (proxy.goDown(), proxy.comeBack()), () => proxy.silence()]) {
    fault();
    expect((await installation.run("retries")).state).toBe("success");
  }
  await scheduler.stop();
  proxy.close();
});
