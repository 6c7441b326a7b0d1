import { expect, test } from "vitest";
import { anyOf, asset, assetsOrTime } from "../../sdk/schedule.ts";
import { task } from "../../sdk/task.ts";
import { startBench } from "./test-support/bench.ts";

const [a, b, c] = ["a", "b", "c"].map(asset);
const emit = (uri: string, n = 0) => `select millrace.emit_asset_event('${uri}', '{"n": ${n}}')`;

async function eventsOf(bench, claim) {
  return (await bench.ask(claim, "asset_events")).events.map(({ uri, extra }) => `${uri}${extra.n ?? ""}`);
}

test("a task's success, and not its failure, starts a consumer with its extra and its interval", async () => {
  const bench = await startBench("2025-01-03T12:00Z");
  const producer = { schedule: "@daily", startDate: "2025-01-01", catchup: true };
  await bench.publish("producer", producer, () => void task("write", () => 1, { outlets: [a] })());
  await bench.publish("consumer", { schedule: a });
  await bench.settle();
  const [first, second] = await bench.exchange();
  expect(await bench.exchange([first], { state: "failed", error: "no", mayRetry: false })).toEqual([]);

  const [consumer] = await bench.exchange([second], { state: "success", assetExtras: { a: { n: 7 } } });
  expect(consumer).toMatchObject({ dagId: "consumer", runType: "asset_triggered" });
  expect(await eventsOf(bench, consumer)).toEqual(["a7"]);
  expect(await bench.runs("consumer")).toEqual(["2025-01-02 2025-01-03"]);
  expect(await bench.rows("select * from millrace.assets")).toMatchObject([
    { uri: "a", producing_dags: ["producer"], consuming_dags: ["consumer"] },
  ]);
  expect(await bench.rows("select * from millrace.asset_events")).toMatchObject([
    { source_dag_id: "producer", source_run_id: second.runId, source_task_id: "write" },
  ]);
});

test("a condition waits until it is met, and then takes every waiting event", async () => {
  const bench = await startBench("2025-01-01Z");
  await bench.publish("consumer", { schedule: anyOf([a, b], c) });
  await bench.rows(`${emit("a", 1)}; ${emit("a", 2)}`);
  expect(await bench.exchange()).toEqual([]);
  expect(await bench.rows("select from millrace.asset_triggers where run_id is null")).toHaveLength(2);
  await bench.rows(emit("b", 3));
  expect(await eventsOf(bench, (await bench.exchange())[0])).toEqual(["a1", "a2", "b3"]);
  await bench.rows(emit("b", 4));
  expect(await bench.exchange()).toEqual([]);
  await bench.rows(emit("c", 5));
  expect(await eventsOf(bench, (await bench.exchange())[0])).toEqual(["b4", "c5"]);
});

test("events that commit out of order while the consumer is busy are each consumed once", async () => {
  const bench = await startBench("2025-01-01Z");
  await bench.publish("consumer", { schedule: a, maxActiveRuns: 1 });
  await bench.rows(emit("a", 0));
  const [busy] = await bench.exchange();
  const sessions = [];
  for (const n of [1, 2, 3, 4]) {
    sessions[n] = await bench.database.session();
    await sessions[n].query(`begin; ${emit("a", n)}`);
  }
  for (const n of [3, 2]) {
    await sessions[n].query("commit");
    expect(await bench.exchange()).toEqual([]);
  }
  const [second] = await bench.exchange([busy]);
  expect(await eventsOf(bench, second)).toEqual(["a2", "a3"]);
  await sessions[1].query("commit");
  await sessions[4].query("rollback");
  const [third] = await bench.exchange([second]);
  expect(await eventsOf(bench, third)).toEqual(["a1"]);
  expect(await bench.exchange([third])).toEqual([]);
});

test("racing emitters and workers consume each event once", async () => {
  const bench = await startBench("2025-01-01Z");
  await bench.publish("consumer", { schedule: a, maxActiveRuns: 2 });
  const work = async () => {
    let held = [];
    for (let round = 0; round < 40; round++)
      [held] = await Promise.all([bench.exchange(held), bench.rows(emit("a"))]);
    return held;
  };
  await bench.drain((await Promise.all([work(), work(), work()])).flat());
  expect(
    await bench.rows(
      "select count(run_id)::int as uses, count(distinct event_id)::int as events from millrace.asset_triggers",
    ),
  ).toEqual([{ uses: 120, events: 120 }]);
});

test("a DAG runs on both its assets and its timetable", async () => {
  const bench = await startBench("2025-01-01T12:00Z");
  await bench.publish("both", { schedule: assetsOrTime(a, "@daily") });
  await bench.rows(emit("a"));
  await bench.jumpTo("2025-01-02T00:00Z");
  expect(await bench.exchange()).toMatchObject([{ runType: "scheduled" }, { runType: "asset_triggered" }]);
});

test("a paused DAG gets no events, and keeps those that it had", async () => {
  const bench = await startBench("2025-01-01Z");
  await bench.publish("consumer", { schedule: a });
  await bench.rows(`${emit("a", 1)}; select millrace.pause_dag('consumer'); ${emit("a", 2)}`);
  expect(await bench.exchange()).toEqual([]);
  await bench.rows("select millrace.unpause_dag('consumer')");
  expect(await eventsOf(bench, (await bench.exchange())[0])).toEqual(["a1"]);
});

test("a new condition applies to the events that wait", async () => {
  const bench = await startBench("2025-01-01Z");
  await bench.publish("consumer", { schedule: [a, b, c] });
  await bench.rows(`${emit("a", 1)}; ${emit("b", 2)}`);
  expect(await bench.exchange()).toEqual([]);
  await bench.publish("consumer", { schedule: a });
  expect(await eventsOf(bench, (await bench.exchange())[0])).toEqual(["a1"]);
});

test("an unusable event is refused", async () => {
  const bench = await startBench("2025-01-01Z");
  for (const uri of [null, "", "a ", "x".repeat(1501)]) {
    await expect(bench.rows("select millrace.emit_asset_event($1)", [uri])).rejects.toThrow(
      "not an asset's URI",
    );
  }
  await expect(bench.rows("select millrace.emit_asset_event('a', '1')")).rejects.toThrow("JSON object");
});
