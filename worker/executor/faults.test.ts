import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startProxy } from "../../db/test-support/proxy.ts";
import { eventually, type Run, useInstallation } from "../test-support/installation.ts";
import { allDie, isAlive, useTraces } from "../test-support/traces.ts";

const proxies: { close(): void }[] = [];
afterAll(() => proxies.forEach((proxy) => proxy.close()));
const installation = useInstallation({ worker: false });
const traces = useTraces(installation);
const { rows, value } = installation;
const leaseSeconds = 4;

async function proxied() {
  const proxy = await startProxy(installation.url);
  proxies.push(proxy);
  return proxy;
}

const tries = ({ dagId, runId }: Run) =>
  installation.column(
    `select concat_ws(': ', task_id || ' ' || try_number, error) from millrace.task_tries
     where (dag_id, run_id) = ($1, $2) order by task_id, try_number`,
    [dagId, runId],
  );

const started = async (name: string, count = 1) => (await traces.lines(name, count)).map(Number);

/** Waits until the worker of this queue has renewed its lease this long after it started. */
const hasLived = (queue: string, seconds: number) =>
  eventually(async () => {
    const age =
      "select max(date_part('epoch', last_heartbeat - started_at)) from millrace.workers where $1 = any (queues)";
    expect(await value(age, [queue])).toBeGreaterThan(seconds);
  });

// Each case has a DAG and a queue of its own, so that its faults touch no other.
beforeAll(() =>
  traces.define(`
    const retried = { retries: 1, retryDelay: { seconds: 0 } };
    const own = (id, body) => dag(id, { defaults: { queue: id } }, body);
    for (const id of ["healthy", "reply", "outage", "long_outage", "silence", "listener", "claim", "drain", "parting", "impatient", "locked"]) {
      own(id, () => {
        task("a", async () => {
          note(id, process.pid);
          if (!context().conf.free) await gate(id);
          console.log("through");
          if (context().conf.pushes) await context().xcomPush("asked", true);
        })().before(task("b", () => 1)());
      });
    }
    own("killed", () => {
      task("t", () => {
        if (context().tryNumber > 1) return;
        note("killed", cp.spawn("sleep", ["100"], { detached: true }).pid);
        note("killed", Number(cp.execSync("setsid sleep 100 >/dev/null 2>&1 & echo $!")));
        note("killed", process.pid);
        for (;;);
      }, { ...retried, onRetry: () => note("killed-callback", "retry"), onFailure: () => note("killed-callback", "failure") })();
    });
    own("frozen", () => {
      const step = (id, late) => task(id, async () => {
        if (context().tryNumber > 1) return gate("frozen-retry").then(() => "retry");
        note("frozen", process.pid);
        await gate("frozen");
        note("frozen-late", id);
        return late();
      }, retried)();
      step("returns", () => "late");
      step("pushes", async () => { console.log("late"); await context().xcomPush("late", true).catch(() => {}); await gate("never"); });
    });`),
);

describe.concurrent("a worker", () => {
  test("that is killed leaves no process, and its try fails once, with one callback", async () => {
    const worker = await installation.spawnWorker({ queues: ["killed"], leaseSeconds });
    const run = await installation.trigger("killed");
    const pids = await started("killed", 3);
    await installation.startWorker({ queues: ["killed"], leaseSeconds });
    worker.kill("SIGKILL");
    await allDie(pids);
    expect(await installation.ended(run)).toBe("success");
    expect(await tries(run)).toEqual([expect.stringContaining(`(pid ${worker.pid}) was lost`), "t 2"]);
    expect(await traces.lines("killed-callback", 1)).toEqual(["retry"]);
    expect(await value("select state from millrace.workers where pid = $1", [worker.pid])).toBe("lost");
  });

  test("that is healthy keeps a task for longer than its lease", async () => {
    await installation.startWorker({ queues: ["healthy"], leaseSeconds });
    const run = await installation.trigger("healthy");
    await hasLived("healthy", 2 * leaseSeconds);
    traces.open("healthy");
    await installation.ended(run);
    expect(await tries(run)).toEqual(["a 1", "b 1"]);
  });

  test("that wakes after its lease has its tasks killed and its writes refused, and registers again", async () => {
    const worker = await installation.spawnWorker({ queues: ["frozen"], leaseSeconds });
    const run = await installation.trigger("frozen");
    const pids = await started("frozen", 2);
    worker.kill("SIGSTOP");
    await installation.startWorker({ queues: ["frozen"], leaseSeconds });
    await eventually(async () =>
      expect(await installation.byTask(run, "try_number")).toEqual({ returns: 2, pushes: 2 }),
    );
    traces.open("frozen");
    await traces.lines("frozen-late", 2);
    worker.kill("SIGCONT");
    await allDie(pids);
    const states = "select array_agg(state order by worker_id) from millrace.workers where pid = $1";
    await eventually(async () => expect(await value(states, [worker.pid])).toEqual(["lost", "alive"]));
    traces.open("frozen-retry");
    expect(await installation.ended(run)).toBe("success");
    expect(await installation.column("select value from millrace.xcoms where dag_id = 'frozen'")).toEqual([
      "retry",
      "retry",
    ]);
    expect(await installation.log(run, "pushes")).not.toContain("late");
  });

  test("that loses the reply to an exchange records each result once and uses no try", async () => {
    const proxy = await proxied();
    await installation.startWorker({ url: proxy.url, queues: ["reply"] });
    const firstLoss = proxy.loseReply("dagId");
    const run = await installation.trigger("reply");
    await firstLoss;
    await started("reply");
    const secondLoss = proxy.loseReply("dagId");
    traces.open("reply");
    await secondLoss;
    expect(await installation.ended(run)).toBe("success");
    expect(await tries(run)).toEqual(["a 1", "b 1"]);
    expect(await installation.log(run, "a")).toEqual(["through"]);
    expect(traces.read("reply")).toHaveLength(1);
  });

  test("fails nothing in an outage shorter than its lease", async () => {
    const proxy = await proxied();
    await installation.startWorker({ url: proxy.url, queues: ["outage"], leaseSeconds: 15 });
    const run = await installation.trigger("outage", { pushes: true });
    await started("outage");
    proxy.goDown();
    traces.open("outage");
    const silence =
      "select date_part('epoch', now() - last_heartbeat) from millrace.workers where queues = '{outage}'";
    await eventually(async () => expect(await value(silence)).toBeGreaterThan(8));
    proxy.comeBack();
    expect(await installation.ended(run)).toBe("success");
    expect(await tries(run)).toEqual(["a 1", "b 1"]);
    expect(await installation.log(run, "a")).toEqual(["through"]);
  });

  test("kills its tasks in a longer outage, and works again after it", async () => {
    const proxy = await proxied();
    await installation.startWorker({ url: proxy.url, queues: ["long_outage"], leaseSeconds });
    const run = await installation.trigger("long_outage");
    const pids = await started("long_outage");
    proxy.goDown();
    await allDie(pids);
    proxy.comeBack();
    expect(await installation.ended(run)).toBe("failed");
    expect(await tries(run)).toEqual([expect.stringMatching(/was lost|could not renew/)]);
    expect((await installation.run("long_outage", { free: true })).state).toBe("success");
  });

  test("replaces all its connections when they go silent at once, as in a failover", async () => {
    const proxy = await proxied();
    await installation.startWorker({ url: proxy.url, queues: ["silence"], leaseSeconds: 10 });
    const run = await installation.trigger("silence", { pushes: true });
    await started("silence");
    proxy.silence();
    traces.open("silence");
    await installation.ended(run);
    expect(await tries(run)).toEqual(["a 1", "b 1"]);
  });

  test("goes on working while its listener is silent", async () => {
    const proxy = await proxied();
    await installation.startWorker({ url: proxy.url, queues: ["listener"] });
    await eventually(() => expect(proxy.silence("listener")).toBeGreaterThan(0));
    expect((await installation.run("listener", { free: true })).state).toBe("success");
  });

  test("replaces the connection that claims when it alone goes silent, and fails nothing", async () => {
    const proxy = await proxied();
    await installation.startWorker({ url: proxy.url, queues: ["claim"] });
    const run = await installation.trigger("claim");
    await started("claim");
    expect(proxy.silence("exchange")).toBe(1);
    traces.open("claim");
    expect(await installation.ended(run)).toBe("success");
    expect(await tries(run)).toEqual(["a 1", "b 1"]);
  });

  test("goes on with other runs while an open transaction holds one, and keeps that one's result", async () => {
    await installation.startWorker({ queues: ["locked"], slots: 1 });
    const run = await installation.trigger("locked");
    await started("locked");
    const session = await installation.session();
    await session.query("begin");
    await session.query("select millrace.clear_tasks('locked', $1, '{a}')", [run.runId]);
    await session.query("select millrace.trigger_dag('locked'), millrace.set_pool('default_pool', 0)");
    traces.open("locked");
    for (let other = 0; other < 3; other++) expect((await installation.run("locked")).state).toBe("success");
    expect(await installation.states(run)).toMatchObject({ a: "running" });
    await session.query("rollback");
    expect(await installation.ended(run)).toBe("success");
    expect(await tries(run)).toEqual(["a 1", "b 1"]);
  });

  test("that is stopped finishes its tasks and claims no more", async () => {
    const worker = await installation.startWorker({ queues: ["drain"] });
    const run = await installation.trigger("drain");
    await started("drain");
    const stopped = worker.stop();
    const waiting = await installation.trigger("drain");
    await installation.reaches(waiting, { a: "queued" });
    traces.open("drain");
    await stopped;
    expect(await installation.states(run)).toEqual({ a: "success", b: "queued" });
    expect(await installation.states(waiting)).toMatchObject({ a: "queued" });
    expect(await rows("select state from millrace.workers where queues = '{drain}'")).toEqual([
      { state: "stopped" },
    ]);
  });

  test("that is stopped just as a reply is lost gives back the claims that it never saw", async () => {
    const proxy = await proxied();
    const worker = await installation.startWorker({ url: proxy.url, queues: ["parting"] });
    const stopped = proxy.loseReply("dagId").then(() => worker.stop());
    const run = await installation.trigger("parting");
    await stopped;
    expect(await installation.states(run)).toMatchObject({ a: "queued" });
    expect(await tries(run)).toEqual([]);
  });

  test("that is stopped with a deadline kills what still runs, and records why", async () => {
    const worker = await installation.startWorker({ queues: ["impatient"] });
    const run = await installation.trigger("impatient");
    const pids = await started("impatient");
    await worker.stop(50);
    expect(pids.filter(isAlive)).toEqual([]);
    expect(await tries(run)).toEqual(["a 1: The worker was stopped while the task ran"]);
  });
});
