import { beforeAll, expect, test } from "vitest";
import { eventually, type Run, useInstallation } from "../test-support/installation.ts";
import { operate, release, steps, why } from "./test-support/steps.ts";

const millrace = useInstallation();
const { rows, value } = millrace;
const hang = { t: "hang" };
const perCustomer = (options: string) =>
  `{ params: { customer: "nobody" }, limitPerKey: { key: "params.customer" }, ${options} }`;

beforeAll(() =>
  millrace.define(`${steps(millrace)}
    dag("customers", ${perCustomer("")}, () => { step("t"); });
    dag("ordered", ${perCustomer("")}, () => { step("t", { dependsOnPast: true }); });
    dag("latest", ${perCustomer('overlap: "replace"')}, () => { step("t"); });
    dag("skipping", { overlap: "skip", schedule: "@yearly" }, () => { step("t"); });
    dag("gone", ${perCustomer("pausedOnCreation: true")}, () => { empty("t"); });
    dag("newest", { overlap: "replace" }, () => { step("t"); });
    dag("fed", { overlap: "replace", schedule: [asset("feed")] }, () => { step("t"); });
    dag("replacing", { overlap: "replace" }, () => {
      task("t", async () => {
        const mark = ${JSON.stringify(millrace.path("replaced"))};
        if (context().conf.t !== "hang") return fs.existsSync(mark);
        console.log("listening");
        await new Promise((resolve) => context().signal.addEventListener("abort", () => setTimeout(resolve, 200)));
        fs.writeFileSync(mark, "");
      })();
    });`),
);

const errorOf = ({ dagId, runId }: Run) =>
  value("select error from millrace.dag_runs where dag_id = $1 and run_id = $2", [dagId, runId]);

test("one run goes for each key, oldest first, and a long line for one key holds up no other", async () => {
  const first = await millrace.trigger("customers", { ...hang, customer: "acme" });
  await rows(
    `select millrace.trigger_dag('customers', '{"customer": "acme"}', 'behind' || n) from generate_series(101, 140) n`,
  );
  await millrace.reaches(first, { t: "running" });
  expect((await millrace.run("customers", { customer: "other" })).state).toBe("success");
  expect((await millrace.run("customers")).state).toBe("success");
  expect(await why(millrace, { dagId: "customers", runId: "behind140" }, "t")).toEqual([
    `run_key_limit: Its run waits for a place: limitPerKey allows 1 for 'acme', taken by '${first.runId}'`,
  ]);

  await rows(
    "select millrace.cancel_run('customers', 'behind101'), millrace.delete_run('customers', 'behind102')",
  );
  release(millrace, first, "t");
  await millrace.ended({ dagId: "customers", runId: "behind140" });
  expect(
    await rows(`
      select count(*)::int as runs, bool_and(is_after) as in_turn from (
        select start_date >= lag(end_date) over (order by run_number) as is_after
        from millrace.dag_runs where concurrency_key = 'acme' and dag_id = 'customers' and state = 'success'
      ) r`),
  ).toEqual([{ runs: 39, in_turn: true }]);
});

test("a run that waits for an earlier one with its key gives that one its place", async () => {
  const early = await millrace.run("ordered", { t: ["fail", "ok"] }, "2024-01-01Z");
  const late = await millrace.trigger("ordered", {}, "2024-01-02Z");
  await eventually(async () =>
    expect(await why(millrace, late, "t")).toEqual([
      `earlier_run: It waits for its task to succeed in the earlier run '${early.runId}' (failed)`,
    ]),
  );
  await operate(millrace, early, "clear_tasks");
  expect(await millrace.ended(late)).toBe("success");
});

test("lifting the limit lets the runs behind it start", async () => {
  const define = (options: string) =>
    millrace.define(`${steps(millrace)} dag("lifted", ${options}, () => { step("t"); });`, "lifted.ts");
  await define(perCustomer(""));
  const [first, second] = [await millrace.trigger("lifted", hang), await millrace.trigger("lifted")];
  await millrace.reaches(first, { t: "running" });
  await define("{}");
  expect(await millrace.ended(second)).toBe("success");
  release(millrace, first, "t");
});

test("overlap skip fails a triggered run, lists a scheduled one as missed, and queues a cleared one", async () => {
  const first = await millrace.trigger("skipping", hang);
  await millrace.reaches(first, { t: "running" });
  const second = await millrace.run("skipping");
  expect([second.state, await errorOf(second), await millrace.states(second)]).toEqual([
    "failed",
    `The run was skipped, since '${first.runId}' had not ended`,
    { t: "skipped" },
  ]);

  await rows(`select millrace.move_run(dag_id, run_id, clock_timestamp() + interval '200 ms')
    from (select * from millrace.upcoming_runs where dag_id = 'skipping' order by run_at limit 1) next`);
  const missed = "select reason from millrace.missed_intervals where dag_id = 'skipping'";
  await eventually(async () => expect(await millrace.column(missed)).toEqual(["overlap"]));
  expect(await value("select count(*)::int from millrace.dag_runs where dag_id = 'skipping'")).toBe(2);

  await operate(millrace, second, "clear_tasks");
  expect(await why(millrace, second, "t")).toEqual([
    `max_active_runs: Its run waits for a place: maxActiveRuns is 1, taken by '${first.runId}'`,
  ]);
  release(millrace, first, "t");
  expect(await millrace.ended(second)).toBe("success");
});

test("overlap replace starts the newest run only once the old one's process is gone", async () => {
  const first = await millrace.trigger("replacing", hang);
  await eventually(async () => expect(await millrace.log(first, "t")).toEqual(["listening"]));
  await rows(
    "select millrace.trigger_dag('replacing', run_id => id) from unnest('{second, third}'::text[]) id",
  );
  const [second, third] = ["second", "third"].map((runId) => ({ dagId: "replacing", runId }));
  expect(await millrace.ended(third)).toBe("success");
  expect(await millrace.results(third)).toEqual({ t: true });
  expect([await errorOf(first), await errorOf(second), await millrace.states(second)]).toEqual([
    "The run was replaced by 'second'",
    "The run was replaced by 'third'",
    { t: "skipped" },
  ]);
});

test("with a key, a run replaces only one with the same key", async () => {
  const [acme, other] = [
    await millrace.trigger("latest", { ...hang, customer: "acme" }),
    await millrace.trigger("latest", { ...hang, customer: "other" }),
  ];
  await millrace.reaches(other, { t: "running" });
  expect((await millrace.run("latest", { customer: "acme" })).state).toBe("success");
  expect([await millrace.state(acme), await millrace.state(other)]).toEqual(["failed", "running"]);
});

test("of runs that replace each other the last to be triggered stays, whatever their dates and locks", async () => {
  const running = await millrace.trigger("newest", hang);
  await millrace.reaches(running, { t: "running" });
  await rows("select millrace.pause_dag('newest')");
  const older = await millrace.trigger("newest", hang, "2024-01-02Z");
  const newer = await millrace.trigger("newest", hang, "2024-01-01Z");
  const session = await millrace.session();
  await session.query("begin");
  await session.query("select millrace.hold_task('newest', $1, 't')", [older.runId]);
  await rows("select millrace.unpause_dag('newest')");
  // Requests are answered in order, so this run's end shows that a worker has looked.
  await millrace.run("customers");
  await session.query("commit");
  await millrace.ended(older);
  expect(await errorOf(older)).toBe(`The run was replaced by '${newer.runId}'`);
  await millrace.reaches(newer, { t: "running" });
  release(millrace, newer, "t");
});

test("overlap replace leaves alone a run that assets started, whose events would be lost", async () => {
  await rows("select millrace.hold_task('fed', null, 't'), millrace.emit_asset_event('feed')");
  const states = "select state from millrace.dag_runs where dag_id = 'fed' order by run_number";
  await eventually(async () => expect(await millrace.column(states)).toEqual(["running"]));
  const manual = await millrace.trigger("fed");
  await millrace.run("customers");
  await rows("select millrace.release_task('fed', null, 't')");
  await millrace.ended(manual);
  expect(await millrace.column(states)).toEqual(["success", "success"]);
});

test("a DAG that is deleted leaves no notes for admission behind", async () => {
  await rows("select millrace.trigger_dag('gone'), millrace.hold_task('gone', null, 't')");
  await rows("update millrace_engine.dags set is_removed = true where dag_id = 'gone'");
  await rows("select millrace.delete_dag('gone')");
  await eventually(async () =>
    expect(
      await rows(`select dag_key from millrace_engine.hold_changes union select dag_key from millrace_engine.freed_keys
        except select dag_key from millrace_engine.dags`),
    ).toEqual([]),
  );
});
