import { beforeAll, describe, expect, test } from "vitest";
import { eventually, type Installation, useInstallation } from "../test-support/installation.ts";
import { useTraces } from "../test-support/traces.ts";

const problems = (installation: Installation) =>
  installation.column("select problem || ' ' || subject from millrace.health");

describe("four workers with two slots each", () => {
  const installation = useInstallation({ worker: false });
  const traces = useTraces(installation);
  const { rows, value } = installation;
  const runMany = async (dagId: string, count: number) => {
    await rows("select millrace.trigger_dag($1) from generate_series(1, $2)", [dagId, count]);
    const succeeded = "select count(*)::int from millrace.dag_runs where dag_id = $1 and state = 'success'";
    await eventually(async () => expect(await value(succeeded, [dagId])).toBe(count));
  };

  beforeAll(async () => {
    await traces.define(`
      const range = (length) => Array.from({ length }, (_, index) => index);
      dag("crossing", {}, () => {
        const step = (id, pool) => task(id, () => hold(pool), { pool })();
        chain(step("a1", "a"), step("b1", "b"), step("c1", "c"));
        chain(step("c2", "c"), step("b2", "b"), step("a2", "a"));
      });
      dag("wide", {}, () => {
        for (const poolSlots of [1, 2, 3]) task("t" + poolSlots, () => hold("wide", poolSlots), { pool: "wide", poolSlots })();
      });
      dag("capped", { maxActiveTasks: 2 }, () => { task("t", () => hold("capped")).map(range(4)); });
      dag("per_task", {}, () => {
        task("across", () => hold("across"), { maxActiveTisPerDag: 1 }).map(range(3));
      });
      dag("per_run", {}, () => {
        task("t", async () => { note("per_run", context().runId); await gate("per_run"); }, { maxActiveTisPerDagrun: 1 }).map(range(3));
      });
      dag("plain", {}, () => { task("t", () => hold("plain")).map(range(8)); });
      dag("shrunk", { defaults: { pool: "shrunk" } }, () => {
        task("first", () => gate("shrunk")).map(range(3));
        task("later", () => hold("later"), { priorityWeight: 0 }).map(range(4));
      });
      dag("misnamed", {}, () => {
        task("absent", () => 1, { pool: "absent" })();
        task("large", () => 1, { pool: "small", poolSlots: 2 })();
        task("elsewhere", () => 1, { queue: "gpu" })();
        task("free", () => 1)();
      });`);
    await rows(`select millrace.set_pool(name, slots)
      from (values ('a', 1), ('b', 1), ('c', 1), ('small', 1), ('wide', 3), ('shrunk', 3)) p (name, slots)`);
    await Promise.all([1, 2, 3, 4].map(() => installation.startWorker({ slots: 2, queues: ["default"] })));
  });

  test("keep every limit while runs cross the same pools in opposite orders, and never deadlock", async () => {
    await Promise.all([
      runMany("crossing", 40),
      runMany("wide", 15),
      runMany("capped", 10),
      runMany("per_task", 10),
    ]);
    for (const pool of ["a", "b", "c"])
      expect([traces.peak(pool), traces.read(pool).length]).toEqual([1, 160]);
    expect(traces.peak("wide")).toBe(3);
    expect(traces.peak("capped")).toBeLessThanOrEqual(2);
    expect(traces.peak("across")).toBe(1);
    expect(await value("select count(distinct process_key)::int from millrace_engine.task_instances")).toBe(
      4,
    );

    // A backend publishes its counters when it ends, at the latest. The workers connect again.
    await rows(`select pg_terminate_backend(pid, 10000) from pg_stat_activity
      where datname = current_database() and application_name = 'millrace exchange'`);
    expect(
      await value("select deadlocks::int from pg_stat_database where datname = current_database()"),
    ).toBe(0);
  });

  test("count maxActiveTisPerDagrun in each run apart", async () => {
    const ended = runMany("per_run", 3);
    expect(new Set(await traces.lines("per_run", 3)).size).toBe(3);
    expect(await value("select running_slots from millrace.pools where name = 'default_pool'")).toBe(3);
    traces.open("per_run");
    await ended;
  });

  test("treat a sized default_pool as a limit on all that names no pool", async () => {
    await rows("select millrace.set_pool('default_pool', 1)");
    await runMany("plain", 4);
    await rows("select millrace.set_pool('default_pool', null)");
    expect(traces.peak("plain")).toBe(1);
  });

  test("let tasks finish in a pool shrunk below its use, and then keep the new size", async () => {
    const run = await installation.trigger("shrunk");
    await installation.reaches(run, { "first[0]": "running", "first[1]": "running", "first[2]": "running" });
    await rows("select millrace.set_pool('shrunk', 1)");
    expect(await problems(installation)).toEqual(["pool_over_size shrunk"]);
    traces.open("shrunk");
    expect(await installation.ended(run)).toBe("success");
    expect(traces.peak("later")).toBe(1);
  });

  test("keep and explain tasks whose pool is missing or too small, or whose queue nobody serves", async () => {
    const run = await installation.trigger("misnamed");
    await installation.reaches(run, {
      free: "success",
      absent: "queued",
      large: "queued",
      elsewhere: "queued",
    });
    expect(await problems(installation)).toEqual([
      "missing_pool absent",
      "pool_too_small small",
      "unserved_queue gpu",
    ]);
    await rows("select millrace.set_pool('absent', 1), millrace.set_pool('small', 2)");
    await installation.reaches(run, { absent: "success", large: "success", elsewhere: "queued" });
    await installation.startWorker({ queues: ["gpu"] });
    expect(await installation.ended(run)).toBe("success");
  });
});

describe("one worker", () => {
  const installation = useInstallation({ worker: false });
  const traces = useTraces(installation);
  const { rows, value } = installation;

  beforeAll(async () => {
    await traces.define(`
      const range = (length) => Array.from({ length }, (_, index) => index);
      dag("ranked", { maxActiveTasks: 1 }, () => {
        const step = (id, options) => task(id, () => note("ranked", id), options)();
        step("low", { priorityWeight: -5 });
        step("other_pool", { priorityWeight: 8, pool: "roomy" });
        step("high", { priorityWeight: 50 });
        step("feeds").before(step("fed", { priorityWeight: 20 }));
        step("absolute", { weightRule: "absolute", priorityWeight: 3 }).before(step("after", { priorityWeight: 90 }));
        step("root", { weightRule: "absolute", priorityWeight: 10 }).before(step("heir", { weightRule: "upstream" }));
      });
      const crowd = (options) => task("t", () => gate("crowd"), { priorityWeight: 1000, ...options }).map(range(1000));
      dag("pool_crowd", {}, () => { crowd({ pool: "one" }); });
      dag("dag_crowd", { maxActiveTasks: 1 }, () => { crowd({}); });
      dag("modest", {}, () => { task("pooled", () => 1, { pool: "roomy" })(); task("plain", () => 1)(); });
      dag("pausing", {}, () => {
        task("first", () => gate("pausing"))().before(task("next", () => 1, { priorityWeight: 99 }).map(range(20)));
      });
      dag("contested", { defaults: { queue: "contested", pool: "last_slot" } }, () => { task("t", () => 1).map(range(4)); });
      dag("lanes", { defaults: { queue: "lanes" } }, () => {
        for (const lane of range(150)) task("t" + lane, () => note("lanes", lane), { maxActiveTisPerDag: 9 }).map(range(4));
      });`);
    await rows(
      "select millrace.set_pool('one', 1), millrace.set_pool('roomy', 9), millrace.set_pool('last_slot', 1)",
    );
    await installation.startWorker({ queues: ["default"] });
  });

  test("starts tasks by weight under each weight rule, across pools", async () => {
    await installation.run("ranked");
    expect(traces.read("ranked").join(" ")).toBe("high feeds fed root heir other_pool absolute after low");
  });

  test("starts other tasks past thousands of weightier ones that wait for a pool or a DAG's cap", async () => {
    const crowds = [await installation.trigger("pool_crowd"), await installation.trigger("dag_crowd")];
    for (const run of crowds) await installation.reaches(run, { "t[0]": "running" });
    expect((await installation.run("modest")).state).toBe("success");
    expect(await value("select count(*)::int from millrace.task_instances where state = 'queued'")).toBe(
      1998,
    );
    for (const { dagId, runId } of crowds) await rows("select millrace.cancel_run($1, $2)", [dagId, runId]);
  });

  test("lets a paused DAG's running task end, and starts no more of it until it is unpaused", async () => {
    const run = await installation.trigger("pausing");
    await installation.reaches(run, { first: "running" });
    await rows("select millrace.pause_dag('pausing')");
    traces.open("pausing");
    await installation.reaches(run, { first: "success" });
    expect((await installation.run("modest")).state).toBe("success");
    expect(Object.values(await installation.states(run)).filter((state) => state === "queued")).toHaveLength(
      20,
    );
    await rows("select millrace.unpause_dag('pausing')");
    expect(await installation.ended(run)).toBe("success");
  });

  test("is refused a pool's last slot that another has claimed and not yet committed", async () => {
    await installation.reaches(await installation.trigger("contested"), { "t[3]": "queued" });
    const claim = `select coalesce(json_array_length(claims), 0) as claimed
      from millrace_engine.register_process('worker', 'test', 1, 600, 4, '{contested}') worker_key,
        millrace_engine.exchange(worker_key, 0, null, null, '{}', false, 4, null)`;
    const [first, second] = [await installation.session(), await installation.session()];
    await first.query("begin");
    expect((await first.query(claim)).rows).toEqual([{ claimed: 1 }]);
    const rival = second.query(claim);
    const blocked =
      "select count(*)::int from pg_stat_activity where datname = current_database() and wait_event = 'advisory'";
    await eventually(async () => expect(await value(blocked)).toBe(1));
    await first.query("commit");
    expect((await rival).rows).toEqual([{ claimed: 0 }]);
  });

  test("takes turns among more lanes than one claim looks at", async () => {
    await installation.startWorker({ queues: ["lanes"], slots: 1 });
    expect((await installation.run("lanes")).state).toBe("success");
    const order = traces.read("lanes").map(Number);
    expect(order).toHaveLength(600);
    expect(new Set(order.slice(0, 6).map((lane) => Math.floor(lane / 64))).size).toBe(3);
  });

  test("keeps its turn among the lanes through a call that has no free slot", async () => {
    const session = await installation.session();
    await session.query("begin");
    const { rows: replies } = await session.query(`
      select next_cursor, claims from millrace_engine.register_process('worker', 'test', 1, 60) worker_key,
        millrace_engine.exchange(worker_key, 0, null, null, '{}', false, 0, '{0,7}')`);
    await session.query("rollback");
    expect(replies).toEqual([{ next_cursor: [0, 7], claims: null }]);
  });
});
