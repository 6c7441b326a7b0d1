import { writeFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../worker/test-support/installation.ts";
import { useWebserver } from "../../test-support/webserver.ts";
import { limits } from "./limits.ts";
import { clientOf } from "./test-support/client.ts";

const { millrace, web } = useWebserver();
let token: string;
const api = clientOf(web, () => token);
const newToken = (name: string) => millrace.value("select millrace.create_token($1, null, 'admin')", [name]);
const runsChanged = "subscription { runsChanged { refetch runs { runId state } } }";
const listeners = `from pg_stat_activity where application_name = 'millrace listener' and datname = current_database()
  and query in ('listen "millrace_runs"', 'select') and backend_start > $1`;

beforeAll(async () => {
  await millrace.define(`
    dag("gated", {}, () => {
      const wait = task("wait", async () => {
        console.log("before");
        while (!fs.existsSync(String(context().conf.gate))) await new Promise((done) => setTimeout(done, 20));
        for (let n = 0; n < 2500; n++) console.log("line " + n);
        return [1, 2];
      });
      task("item", (n: number) => n).map(wait());
    });
    dag("flaky", {}, () => { bash("t", { command: "echo once; false", retries: 1, retryDelay: { hours: 1 } }); });
    dag("parked", { pausedOnCreation: true }, () => { empty("t"); });`);
  await millrace.rows("select millrace.create_user('admin', roles => '{Admin}')");
  token = await newToken("tests");
});

test("a run, its task instances and its log can be followed to the end", async () => {
  const runs = api.watch(runsChanged);
  await eventually(() => expect(runs.events).toEqual([{ refetch: true, runs: [] }]));
  const gate = millrace.path("gate");
  const { runId } = await millrace.trigger("gated", { gate });
  const instances = api.watch(`subscription { taskInstancesChanged(dagId: "gated", runId: "${runId}") {
    changed { taskId mapIndex state tries { totalCount } } removed { taskId mapIndex } } }`);
  const log = api.watch(
    `subscription { logTail(dagId: "gated", runId: "${runId}", taskId: "wait", tryNumber: 1) { lineNumber line } }`,
  );
  const states = () => {
    const known: Record<string, string> = {};
    for (const { changed, removed } of instances.events) {
      for (const each of changed.filter(Boolean))
        known[each.taskId + each.mapIndex] = `${each.state} ${each.tries.totalCount}`;
      for (const each of removed) delete known[each.taskId + each.mapIndex];
    }
    return known;
  };

  await eventually(() => {
    expect(runs.events.at(-1).runs).toEqual([{ runId, state: "running" }]);
    expect(states()).toEqual({ "wait-1": "running 1", "item-1": "null 0" });
    expect(log.events.flat().at(-1).line).toBe("before");
  });
  writeFileSync(gate, "");
  await eventually(() => {
    expect(runs.events.at(-1)).toEqual({ refetch: false, runs: [{ runId, state: "success" }] });
    expect(states()).toEqual({ "wait-1": "success 1", item0: "success 1", item1: "success 1" });
    expect(log.hasEnded).toBe(true);
  });
  expect(log.events.flat().map(({ line }) => line)).toEqual(
    await millrace.log({ dagId: "gated", runId }, "wait"),
  );
  expect(log.events.flat().length).toBeGreaterThan(2500);
  expect([runs.codes, instances.codes, log.codes].flat()).toEqual([]);
});

test("the tail of a try that failed ends, though the task will be tried again", async () => {
  const run = await millrace.trigger("flaky");
  await millrace.reaches(run, { t: "up_for_retry" });
  const log = api.watch(
    `subscription { logTail(dagId: "flaky", runId: "${run.runId}", taskId: "t", tryNumber: 1) { line } }`,
  );
  await eventually(() => expect(log.hasEnded).toBe(true));
  expect(log.events.flat()).toContainEqual({ line: "once" });
});

test("every subscription ends when its token is revoked", async () => {
  const own = await newToken("short");
  const { runId } = await millrace.trigger("parked");
  const watchers = [
    runsChanged,
    `subscription { taskInstancesChanged(dagId: "parked", runId: "${runId}") { removed { taskId } } }`,
    `subscription { logTail(dagId: "flaky", runId: "${await millrace.value("select run_id from millrace.dag_runs where dag_id = 'flaky'")}", taskId: "t", tryNumber: 2) { line } }`,
  ].map((query) => clientOf(web, () => own).watch(query));
  await eventually(() => expect(watchers[0]!.events).not.toEqual([]));
  await millrace.rows("select millrace.revoke_token(token_id) from millrace.tokens where name = 'short'");
  await eventually(() =>
    expect(watchers).toMatchObject(watchers.map(() => ({ codes: ["UNAUTHENTICATED"], hasEnded: true }))),
  );
});

test("a flood of runs, or a lost connection, asks for a refetch, and the last subscriber takes the listener along", async () => {
  await eventually(async () =>
    expect(
      await millrace.value(`select count(*)::int ${listeners} and query <> 'select'`, ["2000-01-01"]),
    ).toBe(0),
  );
  const since = await millrace.value("select clock_timestamp()::text");
  const runs = api.watch(runsChanged);
  const refetches = () => runs.events.filter(({ refetch }) => refetch).length;
  await eventually(() => expect(refetches()).toBe(1));
  await millrace.rows(`select pg_terminate_backend(pid) ${listeners}`, [since]);
  await eventually(() => expect(refetches()).toBe(2));
  await millrace.rows("notify millrace_runs, 'not a number'");
  await millrace.rows("select millrace.trigger_dag('parked') from generate_series(1, $1)", [
    limits.page + 10,
  ]);
  await eventually(() => {
    const reported = new Set(runs.events.flatMap((event) => event.runs.map(({ runId }: any) => runId)));
    expect(refetches() > 2 || reported.size >= limits.page + 10).toBe(true);
  });
  expect(runs.codes).toEqual([]);
  runs.stop();
  await eventually(async () =>
    expect(await millrace.value(`select count(*)::int ${listeners}`, [since])).toBe(0),
  );
});

test("a socket takes the cookie only from our own pages", async () => {
  const cookie = `millrace_session=${token}`;
  const own = api.watch("{ me { username } }", {}, api.connect({ cookie, origin: web.origin }));
  const foreign = api.watch(
    "{ me { username } }",
    {},
    api.connect({ cookie, origin: "https://other.example" }),
  );
  await eventually(() => expect(own.hasEnded && foreign.hasEnded).toBe(true));
  expect([own.events, foreign.codes]).toEqual([[{ username: "admin" }], ["UNAUTHENTICATED"]]);
});

test("a socket has the same limits, and one on its operations", async () => {
  const socket = api.connect();
  const large = api.watch("{ dags(first: 1001) { totalCount } }", {}, socket);
  await eventually(() => expect(large).toMatchObject({ codes: ["LIMIT_EXCEEDED"], hasEnded: true }));
  const many = Array.from({ length: limits.operationsPerSocket + 1 }, () =>
    api.watch(runsChanged, {}, socket),
  );
  await eventually(() => expect(many.flatMap(({ codes }) => codes)).toEqual(["LIMIT_EXCEEDED"]));
});
