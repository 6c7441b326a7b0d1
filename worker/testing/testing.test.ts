import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findLiveProcess } from "../../db/client/cluster/processes.ts";
import { eventually } from "../../db/test-support/database.ts";
import { loadDags, type LogLine, type TestDags } from "./index.ts";

const source = `
import { approval, asset, bash, businessDays, context, dag, empty, externalTaskSensor, group, param, sensor, task, variable, waitSensor } from "millrace";

const say = (text) => () => console.log(text);
dag("eager", { schedule: "@hourly", startDate: "2021-01-01", catchup: true, pausedOnCreation: true, timezone: "Asia/Tokyo" }, () => {
  task("when", () => [context().dataIntervalStart.toISO(), context().logicalDate.toISO()], { dependsOnPast: true, pool: "nowhere" })();
  task("check", () => { if (context().conf.bad) throw new Error("bad"); }, { dependsOnPast: true, outlets: [asset("a")] })();
});
dag("once", { schedule: "@once" }, () => { empty("a"); });
dag("consumer", { schedule: [asset("a"), asset("b")] }, () => {
  task("read", async () => (await context().triggeringAssetEvents()).map((event) => event.extra))();
});
dag("patient", { onSuccess: say("all done") }, () => {
  const flaky = task("flaky", () => {
    console.log("try " + context().tryNumber);
    if (context().tryNumber < 3) throw "not yet";
  }, { retries: 2, retryDelay: { hours: 1 } })();
  waitSensor("wait", { timeToWait: { days: 400 } }).after(flaky);
});
dag("rationed", {}, () => {
  group("g", () => {
    task("call", (n) => { if (n === 3 && context().tryNumber === 1) throw "not yet"; return context().now.toMillis(); },
      { rateLimit: { starts: 2, per: { hours: 1 } } }).map([1, 2, 3]);
  }, { retries: 1, retryDelay: { days: 1 } });
});
dag("wide_group", {}, () => {
  group("g", () => {
    task("once", () => { if (context().tryNumber === 1) throw "not yet"; })();
    for (let n = 0; n < 200; n++) empty("e" + n);
  }, { retries: 1 });
});
dag("secretive", {}, () => { bash("use", { command: "echo {{ conn.db.host }} {{ conn.db.password }} {{ var.value.pin }}" }); });
dag("in_vain", {}, () => { sensor("never", () => false)(); });
dag("watcher", {}, () => { externalTaskSensor("watch", { externalDagId: "once" }); });
dag("overdue", { runTimeout: { hours: 1 } }, () => { waitSensor("wait", { timeToWait: { days: 1 } }); });
dag("undated", { schedule: { summary: "broken", next() { throw new Error("no calendar"); } } }, () => { empty("a"); });
dag("booked", { schedule: businessDays("bank", "0 8 * * *"), logicalDate: "start", timezone: "Asia/Tokyo" }, () => {
  bash("show", { command: "echo {{ macros.add_business_days('bank', logical_date, 1) }} {{ macros.add_business_days('bank', ds, days=-1) }} {{ macros.is_business_day('bank', logical_date.date()) }}" });
  task("ask", async () => [context().dataIntervalStart.toISO(), await context().addBusinessDays("bank", context().logicalDate, 2), await context().isBusinessDay("bank", "2025/1/4")])();
});
dag("sign_once", {}, () => { approval("ask", { role: "Finance", form: { n: 1 } }); });
dag("sign_each", {}, () => { approval.map("ask", [1, 2], (n) => ({ role: "Finance", form: { n }, deadline: { days: 9 } })); });
dag("endless", {}, () => { bash("hang", { command: "echo $$; sleep 1000" }); });
dag("parts", { params: { n: param({ default: 1, type: "integer" }) }, onSuccess: say("dag"), onFailure: say("dag") }, () => {
  const list = task("list", () => { throw new Error("must not run"); })();
  const squares = task("square", (n) => n * n).map(list);
  const sum = task("sum", (all) => all.reduce((a, b) => a + b), { triggerRule: "all_failed" })(squares);
  bash("show", { command: "echo {{ ds }} {{ params.n }} {{ var.value.who }}", env: { SUM: sum, WHO: variable("who") } });
  group.map("each", ["x", "y"], (item) => task("second", (a, b) => a + b)(item, task("first", () => "?")()));
});`;

const folder = mkdtempSync(join(tmpdir(), "millrace-dags-"));
let dags: TestDags;
beforeAll(async () => {
  writeFileSync(join(folder, "good.ts"), source);
  writeFileSync(join(folder, "broken.ts"), `\nthrow new Error("no luck");`);
  dags = await loadDags(folder);
});
afterAll(async () => {
  await dags.close();
  rmSync(folder, { recursive: true });
});

test("a file that fails is listed, and is named when a DAG is missing", async () => {
  expect(dags.importErrors).toEqual([
    { filename: "broken.ts", line: 2, message: expect.stringContaining("no luck") },
  ]);
  await expect(dags.run("nope")).rejects.toThrow(
    /no DAG "nope". There are: booked, consumer.*broken.ts did not load/s,
  );
  await expect(loadDags(join(folder, "absent.ts"))).rejects.toThrow("There is no DAG file or folder");
});

test("a test decides approvals by task or by item, and the others reach their deadlines", async () => {
  const decided = await dags.run("sign_each", {
    approvals: { ask: "approve", "ask[1]": { reject: true, comment: "no" } },
  });
  expect(decided.results["ask[0]"]).toMatchObject({ answers: { n: 1 } });
  expect(decided.errors["ask[1]"]).toMatch(/rejected by .*: no$/);
  expect(decided.logs["ask[0]"]!.join()).not.toContain("There is no role");
  expect((await dags.run("sign_each")).errors["ask[0]"]).toContain("reached its deadline");
  const { result } = await dags.runTask("sign_once", "ask", { approvals: { ask: { answers: { n: 5 } } } });
  expect(result).toMatchObject({ answers: { n: 5 } });
});

test.each<[string, any]>([
  ['"ask" waits for a decision, which the option approvals can give', undefined],
  ['"aks", which is no approval', { aks: "approve" }],
  ['must be "approve", "reject" or', { ask: { n: 5 } }],
  ['The answer "n" must be of type number', { ask: { answers: { n: "5" } } }],
])("a run that can't be decided says so: %s", async (message, approvals) => {
  await expect(dags.run("sign_once", { approvals })).rejects.toThrow(message);
});

test("the clock jumps over a rate and a group's delay, and each call starts with the whole rate", async () => {
  const hoursAhead = async () => {
    const { results } = await dags.run("rationed");
    return Object.values(results).map((moment) => Math.round((Number(moment) - Date.now()) / 3_600_000));
  };
  expect([await hoursAhead(), await hoursAhead()]).toEqual([
    [25, 25, 26],
    [25, 25, 26],
  ]);
});

test("a group's retries count in a run, however large, and not for a task on its own", async () => {
  expect(await dags.run("wide_group")).toMatchObject({ state: "success", tries: { "g.once": 2 } });
  expect(await dags.runTask("wide_group", "g.once")).toMatchObject({ state: "failed", tries: 1 });
});

test("only the run that was asked for happens, whatever the schedules, pauses and pools", async () => {
  const run = await dags.run("eager", { logicalDate: "2022-03-04 09:30" });
  expect(run).toMatchObject({ state: "success", assetEvents: [{ uri: "a" }] });
  expect(run.results.when).toEqual(["2022-03-03T23:00:00.000Z", "2022-03-04T00:30:00.000Z"]);
  expect(await dags.query("select dag_id from millrace.dag_runs")).toEqual([{ dag_id: "eager" }]);
});

test("a run sees the calendars that it is given, in its interval, its templates and its code", async () => {
  const calendars = { bank: { holidays: ["2025-01-01", "2025-01-03"], workdays: ["2025-01-04"] } };
  const options = { logicalDate: "2025-01-02 08:30", calendars };
  const run = await dags.run("booked", options);
  expect(run.results).toEqual({
    show: "2025-01-04 2024-12-31 False",
    ask: ["2024-12-30T23:00:00.000Z", "2025-01-06", true],
  });
  expect((await dags.render("booked", "show", options)).command).toContain("2025-01-04");
  await expect(dags.run("booked")).rejects.toThrow('There is no calendar "bank"');
});

test("each run starts with no history, unless it keeps it", async () => {
  expect(await dags.run("watcher", { logicalDate: "2022-01-01" })).toMatchObject({
    state: "failed",
    errors: { watch: expect.stringContaining("timed out") },
  });
  await dags.run("once", { logicalDate: "2022-01-01" });
  expect((await dags.run("watcher", { logicalDate: "2022-01-01", keepHistory: true })).state).toBe("success");
});

test("asset events start a run if they meet its condition", async () => {
  const [a, b] = [{ uri: "a", extra: { rows: 1 } }, { uri: "b" }];
  await expect(dags.run("consumer", { assetEvents: [a] })).rejects.toThrow("don't meet the schedule");
  expect((await dags.run("consumer", { assetEvents: [a, b] })).results.read).toEqual([{ rows: 1 }, {}]);
});

test("the clock jumps over retry delays and waits, and each line is passed on once", async () => {
  const lines: LogLine[] = [];
  const run = await dags.run("patient", { onLog: (line) => lines.push(line) });
  expect(run).toMatchObject({ state: "success", tries: { flaky: 3, wait: 1 } });
  expect(run.callbacks).toEqual([{ task: null, event: "success", log: ["all done"] }]);
  expect(lines.filter(({ task }) => task === "flaky").map(({ line }) => line)).toEqual(run.logs.flaky);
  expect(run.logs.flaky).toEqual(["try 1", "not yet", "try 2", "not yet", "try 3"]);
  expect(lines.at(-1)).toEqual({ task: null, tryNumber: 1, callback: "success", line: "all done" });
});

test("a sensor that is never met times out without making a week's checks", async () => {
  const run = await dags.run("in_vain");
  expect(run.errors.never).toContain("timed out after 604800 s");
  expect(run.logs.never!.length).toBeLessThan(100);
});

test("a deadline that comes before a wait's end fails the run", async () => {
  expect(await dags.run("overdue")).toMatchObject({
    state: "failed",
    error: expect.stringContaining("runTimeout"),
  });
});

test("in real time the clock stays as it is", async () => {
  const abort = new AbortController();
  const run = dags.run("overdue", { realTime: true, signal: abort.signal });
  const waiting = `select from millrace.task_instances
    where state = 'deferred' and wakes_at > clock_timestamp() + '23 hours' and start_date < clock_timestamp() - interval '0.5 s'`;
  await eventually(async () => expect(await dags.query(waiting)).toHaveLength(1));
  abort.abort(new Error("enough"));
  await expect(run).rejects.toThrow("enough");
});

test("a run that a failed past holds for ever is refused with the cause", async () => {
  await dags.run("eager", { logicalDate: "2022-01-01", conf: { bad: true } });
  await dags.query("update millrace_engine.runs set run_type = 'scheduled'");
  await expect(dags.run("eager", { logicalDate: "2022-01-02", keepHistory: true })).rejects.toThrow(
    'can never end: "check" waits for an earlier run',
  );
});

test("a timetable that throws is reported, not waited for", async () => {
  await expect(dags.run("undated")).rejects.toThrow("no calendar");
  await expect(dags.render("undated", "a")).rejects.toThrow("no calendar");
});

test("aborting kills the task, whose log came while it ran", async () => {
  const abort = new AbortController();
  let pid = 0;
  const onLog = ({ line }: LogLine) => (pid ||= Number(line)) && abort.abort(new Error("enough"));
  await expect(dags.run("endless", { onLog, signal: abort.signal })).rejects.toThrow("enough");
  await eventually(() => expect(findLiveProcess(pid)).toBeUndefined());
});

test("a task runs alone on the results that it is given, whatever its trigger rule", async () => {
  const [sum, square, second, starved] = await Promise.all([
    dags.runTask("parts", "sum", { upstream: { square: [1, 4] } }),
    dags.runTask("parts", "square", { upstream: { list: [2, 3] }, mapIndex: 1 }),
    dags.runTask("parts", "each.second", { upstream: { "each.first": "!" }, mapIndex: 1 }),
    dags.runTask("parts", "sum"),
  ]);
  expect(sum).toEqual({ state: "success", result: 5, xcoms: { return_value: 5 }, tries: 1, log: [] });
  expect([square.result, second.result]).toEqual([9, "y!"]);
  expect(starved).toMatchObject({ state: "failed", error: expect.stringContaining('"square"') });
  expect(await dags.query("select from millrace.callbacks")).toEqual([]);
});

test("a task on its own makes one try", async () => {
  expect(await dags.runTask("patient", "flaky")).toMatchObject({ state: "failed", tries: 1 });
});

test.each([
  ["square", { upstream: { list: [1] } }, "Choose an item"],
  ["square", { mapIndex: 0 }, "Give that as upstream"],
  ["square", { upstream: { list: [1] }, mapIndex: 1 }, "has no item 1"],
  ["sum", { mapIndex: 0 }, "is not mapped"],
  ["sum", { upstream: { sqare: 1 } }, "has no task 'sqare'"],
  ["summ", {}, "has no task 'summ'"],
  ["sum", { conf: { n: "many" } }, "integer"],
  ["sum", { logicalDate: "03/04/2022" }, "year first"],
])("%s with %j is refused", async (taskId, options, message) => {
  await expect(dags.runTask("parts", taskId, options)).rejects.toThrow(message);
});

test("a run gets the connections and secrets that it is given, and shows the secrets masked", async () => {
  const options = {
    connections: { db: "postgres://me:hunter2@there" },
    variables: { pin: "8421" },
    secretVariables: ["pin"],
  };
  expect(await dags.render("secretive", "use", options)).toEqual({ command: "echo there *** ***" });
  expect(await dags.runTask("secretive", "use", options)).toMatchObject({ result: "there *** ***" });
  expect((await dags.runTask("secretive", "use")).error).toContain("the connection 'db' does not exist");
});

test("rendering fills in what is known and describes what is not", async () => {
  const options = { logicalDate: "2022-01-02", conf: '{"n": 7}', variables: { who: "me" } };
  expect(await dags.render("parts", "show", { ...options, upstream: { sum: 5 } })).toEqual({
    command: "echo 2022-01-02 7 me",
    env: { SUM: 5, WHO: "me" },
  });
  expect(await dags.render("parts", "show", options)).toMatchObject({
    env: { SUM: expect.stringMatching(/^<.*sum.*>$/) },
  });
  await expect(dags.render("parts", "show")).rejects.toThrow("who");
  expect(await dags.render("parts", "square", { upstream: { list: [8] }, mapIndex: 0 })).toEqual({
    args: [8],
  });
});

test("a process that is killed leaves no server, task or folder behind", async () => {
  const script = `
    const dags = await (await import(${JSON.stringify(import.meta.resolve("./index.ts"))})).loadDags(process.argv[1]);
    const [{ data_directory }] = await dags.query("show data_directory");
    const [{ pid }] = await dags.query("select pg_backend_pid() as pid");
    const { readlinkSync, existsSync } = await import("node:fs");
    const data = data_directory.startsWith("/proc") ? readlinkSync("/proc/" + pid + "/cwd") : data_directory;
    await dags.run("endless", { onLog: ({ line }) => console.log(JSON.stringify([data, +line, dags.importErrors])) });`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, join(folder, "good.ts")], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [data, task, importErrors] = JSON.parse(String(await once(child.stdout, "data")));
  const server = parseInt(readFileSync(join(data, "postmaster.pid"), "utf8"));
  child.kill("SIGKILL");

  expect(importErrors).toEqual([]);
  await eventually(() => {
    expect([findLiveProcess(server), findLiveProcess(task)]).toEqual([undefined, undefined]);
    expect(existsSync(dirname(dirname(data)))).toBe(false);
  });
});
