import { beforeAll, describe, expect, test } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { operate, release, steps } from "./test-support/steps.ts";

const millrace = useInstallation();
const day = (n) => `2024-01-0${n}Z`;

beforeAll(() =>
  millrace.define(`${steps(millrace)}
    for (const id of ["plain", "poisoned"]) dag(id, {}, () => step("a"));
    dag("many", {}, () => empty("a"));
    dag("checked", { params: { limit: param({ type: "integer", minimum: 1 }) } }, () =>
      task("a", () => context().params.limit)());
    dag("single", { maxActiveRuns: 1, schedule: "@daily", catchup: true, startDate: "2024-01-02", endDate: "2024-01-05",
      pausedOnCreation: true }, () => step("a"));
    dag("past", { maxActiveRuns: 1 }, () => step("a", { dependsOnPast: true }));
    dag("past_guarded", { maxActiveRuns: 1 }, () => {
      const up = step("up");
      chain(up, step("a", { dependsOnPast: true }), step("down").asTeardown({ setups: up }));
    });
    dag("past_items", {}, () => task("a", act, { dependsOnPast: true }).map([0, 1]));
    dag("past_children", {}, () => chain(step("a", { waitForDownstream: true }), step("b")));
    dag("dated", {}, () => chain(step("a", { endDate: "2024-01-01" }), step("b"), step("c", { startDate: "2024-01-02" })));
    dag("steady", {}, () => step("a", { retries: 2, retryDelay: { hours: 1 } }));
    dag("backing_off", {}, () =>
      step("a", { retries: 3, retryDelay: { hours: 1 }, retryExponentialBackoff: true, maxRetryDelay: { hours: 4 } }));
    dag("hopeless", {}, () => task("a", () => fail("no use"), { retries: 3 })());`),
);

/** Waits until the run's task is known to wait for an earlier run. */
const heldBack = ({ dagId, runId }) =>
  eventually(async () => {
    const waits = "select from millrace_engine.waits where kind = 'past' and run_key = $1";
    const key = `select r.run_key from millrace_engine.runs r join millrace_engine.dags d using (dag_key)
      where d.dag_id = $1 and run_id = $2`;
    expect(await millrace.rows(waits, [await millrace.value(key, [dagId, runId])])).toHaveLength(1);
  });

describe.concurrent("triggering", () => {
  test("in a transaction that rolls back leaves nothing", async () => {
    const session = await millrace.session();
    await session.query("begin; select millrace.trigger_dag('plain', run_id => 'undone')");
    expect((await millrace.run("plain")).state).toBe("success");
    await session.query("rollback");
    expect(await millrace.state({ dagId: "plain", runId: "undone" })).toBeUndefined();
    const orphans =
      "select run_key from millrace_engine.task_instances except select run_key from millrace_engine.runs";
    expect(await millrace.rows(orphans)).toEqual([]);
  });

  test("thousands of runs in one statement runs each", async () => {
    await millrace.rows("select millrace.trigger_dag('many') from generate_series(1, 2000)");
    const ended =
      "select count(*)::integer from millrace.dag_runs where dag_id = 'many' and state = 'success'";
    await eventually(async () => expect(await millrace.value(ended)).toBe(2000));
  });

  test("from SQL checks the params", async () => {
    for (const conf of [{}, { limit: 0 }, { limit: "7" }]) {
      await expect(millrace.trigger("checked", conf)).rejects.toThrow('The param "limit"');
    }
    expect(await millrace.results(await millrace.run("checked", { limit: 7 }))).toEqual({ a: 7 });
  });
});

describe.concurrent("order", () => {
  test("maxActiveRuns holds, oldest first, across catch-up, triggers, clears and two schedulers", async () => {
    await millrace.startScheduler();
    const last = await millrace.trigger("single", {}, day(9));
    const first = await millrace.trigger("single", {}, day(1));
    await millrace.rows("select millrace.unpause_dag('single')");
    await Promise.all([millrace.ended(first), millrace.ended(last)]);
    await millrace.rows("select millrace.clear_range('single', null::text, null)");
    await millrace.ended(last);

    const tries = await millrace.rows(`
      select date_part('day', r.logical_date at time zone 'UTC') as day,
        t.start_date < lag(t.end_date) over (order by t.start_date) as overlaps
      from millrace.task_tries t join millrace.dag_runs r using (dag_id, run_id)
      where dag_id = 'single' order by t.start_date`);
    expect(tries.map((row) => row.day)).toEqual([1, 2, 3, 4, 5, 9, 1, 2, 3, 4, 5, 9]);
    expect(tries.filter((row) => row.overlaps)).toEqual([]);
  });

  test("a run that waits on the past gives its place to the earlier run once that is cleared", async () => {
    const first = await millrace.run("past", { a: ["fail", "succeed"] }, day(1));
    const [second, third] = [
      await millrace.trigger("past", {}, day(2)),
      await millrace.trigger("past", {}, day(3)),
    ];
    await heldBack(second);
    expect([await millrace.state(second), await millrace.state(third)]).toEqual(["running", "queued"]);
    await operate(millrace, first, "clear_tasks");
    expect(await millrace.ended(third)).toBe("success");
    const order = "select run_id from millrace.task_instances where dag_id = 'past' order by start_date";
    expect(await millrace.column(order)).toEqual([first.runId, second.runId, third.runId]);
  });

  test("a run that is cancelled after giving up its place still tears down", async () => {
    const first = await millrace.run("past_guarded", { a: ["fail", "hang"] }, day(1));
    const second = await millrace.trigger("past_guarded", {}, day(2));
    await heldBack(second);
    await operate(millrace, first, "clear_tasks");
    await millrace.reaches(first, { a: "running" });
    await operate(millrace, second, "cancel_run");
    release(millrace, first, "a");
    expect(await millrace.ended(second)).toBe("failed");
    expect(await millrace.states(second)).toEqual({ up: "success", a: "skipped", down: "success" });
  });

  test("a mapped task waits for every item of the previous run, until that is marked", async () => {
    const first = await millrace.run("past_items", { "a[1]": "fail" }, day(1));
    const second = await millrace.trigger("past_items", {}, day(2));
    await heldBack(second);
    await operate(millrace, first, "mark_task", "'a', 'skipped', '{1}'");
    expect(await millrace.ended(second)).toBe("success");
  });

  test("waitForDownstream waits for the task's children, until their run is deleted", async () => {
    const first = await millrace.run("past_children", { b: "fail" }, day(1));
    const second = await millrace.trigger("past_children", {}, day(2));
    await heldBack(second);
    expect(await millrace.states(second)).toEqual({ a: null, b: null });
    await operate(millrace, first, "delete_run");
    expect(await millrace.ended(second)).toBe("success");
  });

  test("a task is left out of runs outside its dates, and holds nothing up", async () => {
    expect(await millrace.results(await millrace.run("dated", {}, day(1)))).toEqual({ a: 1, b: 1 });
    expect(await millrace.results(await millrace.run("dated", {}, day(2)))).toEqual({ b: 1, c: 1 });
  });
});

describe("retries", () => {
  async function hoursWaited(dagId, retries) {
    const run = await millrace.trigger(dagId, { a: "fail" });
    const hours = [];
    for (let tries = 1; tries <= retries; tries++) {
      const isWaiting = `try_number = ${tries} and state = 'up_for_retry'`;
      await eventually(async () => {
        const { a } = await millrace.byTask(
          run,
          "date_part('epoch', wakes_at - end_date)",
          undefined,
          isWaiting,
        );
        expect(a).toBeDefined();
        hours.push(a / 3600);
      });
      await millrace.advanceClock(`${hours.at(-1)} hours`);
    }
    expect(await millrace.ended(run)).toBe("failed");
    expect(await millrace.byTask(run, "try_number")).toEqual({ a: retries + 1 });
    return hours;
  }

  test("wait out their delay", async () => expect(await hoursWaited("steady", 2)).toEqual([1, 1]));

  test("back off, with jitter, up to maxRetryDelay", async () => {
    const [first, second, third] = await hoursWaited("backing_off", 3);
    expect([Math.floor(first), Math.floor(second / 2), third]).toEqual([1, 1, 4]);
  });

  test("are not made after fail()", async () => {
    const run = await millrace.run("hopeless");
    expect([run.state, await millrace.byTask(run, "try_number")]).toEqual(["failed", { a: 1 }]);
  });
});

test("an error in starting one DAG's runs is noted, harms no other DAG, and is tried again", async () => {
  const key = await millrace.value("select dag_key from millrace_engine.dags where dag_id = 'poisoned'");
  await millrace.rows(
    `alter table millrace_engine.runs add constraint poison check (dag_key <> ${key} or state = 'queued')`,
  );
  const trigger =
    "select millrace.trigger_dag(id, run_id => 'together') from unnest('{poisoned,plain}'::text[]) id";
  await millrace.rows(trigger);
  expect(await millrace.ended({ dagId: "plain", runId: "together" })).toBe("success");
  const faults = () =>
    millrace.column("select fault from millrace_engine.dag_requests where fault is not null");
  expect(await faults()).toEqual([expect.stringContaining("poison")]);

  await millrace.rows("alter table millrace_engine.runs drop constraint poison");
  await millrace.advanceClock("5 seconds");
  expect(await millrace.ended({ dagId: "poisoned", runId: "together" })).toBe("success");
  expect(await faults()).toEqual([]);
});
