import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as sdk from "../../index.ts";
import { graphOf } from "../test-support/stand-in.ts";

const {
  bash,
  branchDayOfWeek,
  chain,
  context,
  cross,
  dag,
  empty,
  externalTaskSensor,
  group,
  label,
  param,
  sensor,
  task,
  timeSensor,
  variable,
} = sdk as any;
const one = () => 1;

test.each<[string, () => unknown]>([
  ['uses the id "a" twice', () => [empty("a"), empty("a")]],
  ['uses the id "a" twice', () => [group("a", one), empty("a")]],
  [
    "cycle: a -> b -> c -> a",
    () => ((a) => chain(empty("z"), a, empty("b"), empty("c"), a, empty("y")))(empty("a")),
  ],
  ["cycle: a -> a", () => ((a) => a.after(a))(empty("a"))],
  ['"idle" of DAG "demo" is defined but never called', () => task("idle", one)],
  ['"other" of DAG "demo" is defined but never called', () => task("t", one).with({ id: "other" })],
  ['write .get("rows")', () => task("b", one)(task("a", one)().rows)],
  ['write .get("0")', () => task("b", one)(task("a", one)().get("rows")[0])],
  ['write .get("rows")', () => task("b", one)(group("g", () => task("a", one)()).rows)],
  ["write task(id, fn).map(list)", () => [...task("a", one)()]],
  ["write task(id, fn).map(list)", () => task("a", one)().map(one)],
  ["In place of a >> b", () => empty("a") >> empty("b")],
  ["In place of a >> b", () => group("g", () => void empty("a")) >> group("h", () => void empty("a"))],
  ["Call it first", () => task("a", one).after(empty("b"))],
  ["Call it first", () => task("a", one) >> task("b", one)],
  ["In Millrace it is map(list)", () => task("a", one).expand({ n: [1] })],
  ["shown by index", () => empty("a", { mapIndexTemplate: "x" })],
  ["control character", () => empty("a\0b")],
  ["can't be empty", () => group("g", () => empty(""))],
  ["takes an id first", () => task(one)],
  ["Write task(id, function, options)", () => task("t", {}, one)],
  ['Did you mean "retries"?', () => empty("t", { retrys: 1 })],
  ['In Millrace it is "retryDelay"', () => empty("t", { retry_delay: { minutes: 1 } })],
  ['In Millrace it is "onFailure"', () => empty("t", { on_failure_callback: one })],
  ['In Millrace it is "command"', () => bash("t", { bash_command: "true" })],
  ['In Millrace it is "interval"', () => sensor("t", one, { pokeInterval: 5 })()],
  ["no wait holds a slot", () => sensor("t", one, { mode: "reschedule" })()],
  ["an option of the DAG", () => empty("t", { catchup: true })],
  ["retryDelay needs a unit. Write it as { seconds: 300 }", () => empty("t", { retryDelay: 300 })],
  ["timeout needs a unit", () => sensor("t", one, { timeout: 60 })()],
  ["must be a duration", () => empty("t", { retryDelay: { minuts: 5 } })],
  ["longer than zero", () => empty("t", { executionTimeout: { seconds: 0 } })],
  ["retries must be a whole number from 0", () => empty("t", { retries: -1 })],
  ["triggerRule must be one of all_success", () => empty("t", { triggerRule: "sometimes" })],
  ["pool is fixed when the DAG loads", () => empty("t", { pool: variable("pool") })],
  ["outlets must be a list such as", () => empty("t", { outlets: ["orders"] })],
  ["startDate is the current time", () => empty("t", { startDate: new Date() })],
  ["command is required", () => bash("t", {})],
  ["the template in env.DAY is faulty", () => bash("t", { command: "true", env: { DAY: "{{ ds" } })],
  ['{{ ti.xcom_pull(task_ids="a") | raw }}', () => bash("t", { command: empty("a") })],
  ["would run a value as code", () => bash("t", { command: variable("v") })],
  ["would run a value as code", () => bash.map("t", ["ls"], (item) => ({ command: item }))],
  ['{{ ti.xcom_pull(task_ids="a")["n"] }}', () => `${empty("a").get("n")}`],
  ['await context().variable("v")', () => JSON.stringify({ v: variable("v") })],
  ["can't be turned into text or a number", () => bash.map("t", [1], (n) => ({ command: `echo ${n + 1}` }))],
  ["Nothing can be computed", () => bash.map("t", ["a"], (name) => ({ command: name.toUpperCase() }))],
  ["can't hold a template or a mapped item", () => group.map("g", [1], (n) => empty(`t${n}`))],
  ["mapping doesn't nest", () => group.map("g", [[1]], (list) => task("t", one).map(list))],
  ["has NaN at [1]", () => task("t", one).map(cross([1, NaN]))],
  ['can\'t hold the output of task "a"', () => task("t", one).map([empty("a")])],
  ["map() takes a list", () => task("t", one).map("abc")],
  ["is mapped, but has no tasks", () => group.map("g", [1], one)],
  [
    "a mapping that this task is not part of",
    () => task("t", one)(group.map("g", [1], (n) => [empty("a"), n]).result[1]),
  ],
  ["these have 1 and 2 tasks", () => chain([empty("a")], [empty("b"), empty("c")])],
  ["load(), not load", () => chain(task("t", one), empty("a"))],
  ["between two steps", () => chain(empty("a"), label("x"))],
  ["must be all_success", () => empty("t", { triggerRule: "all_done" }).after(empty("up").asSetup())],
  ["both a setup and a teardown", () => empty("t").asSetup().asTeardown()],
  ["is async", async () => empty("t")],
  ["inside another DAG", () => dag("inner", {}, one)],
  ["only while a task runs", () => context()],
  [
    "no day of the week",
    () => branchDayOfWeek("t", { weekDay: "Funday", followTaskIdsIfTrue: [], followTaskIdsIfFalse: [] }),
  ],
  ["not a time of day", () => timeSensor("t", { targetTime: "25:00" })],
  [
    '"skipped" is no state of a run',
    () => externalTaskSensor("t", { externalDagId: "d", allowedStates: ["skipped"] }),
  ],
  ["more than 50,000 tasks", () => Array.from({ length: 50_001 }, (_, at) => empty(`t${at}`))],
])("a faulty task is refused: %s", (message, body) => {
  expect(() => graphOf(body)).toThrow(message);
});

test.each<[string, object]>([
  ['In Millrace it is "defaults"', { default_args: {} }],
  ['In Millrace it is "runTimeout"', { dagrunTimeout: { hours: 1 } }],
  ["put it in defaults", { retries: 1 }],
  ['The defaults of DAG "demo": there is no option "retrys"', { defaults: { retrys: 1 } }],
  ["tags must be a list", { tags: "daily" }],
  ["tags[1] must be text", { tags: ["a", 1] }],
  ["description can't hold a NUL", { description: "a\0" }],
  ["not a time zone", { timezone: "Mars/Olympus" }],
  ['param "n": its default 0 is outside its range', { params: { n: param({ default: 0, minimum: 1 }) } }],
  ["is not a date", { params: { n: param({ default: "2023-02-29", format: "date" }) } }],
  ["is not a time", { params: { n: param({ default: "09:30", format: "time" }) } }],
  ["holds more than the type string", { params: { n: param({ default: [1], items: { type: "string" } }) } }],
  ["has a length outside its range", { params: { n: param({ default: [], minItems: 1 }) } }],
  ["is not of type integer", { params: { n: param({ default: 1.5, type: "integer" }) } }],
  ['In Millrace it is "enum"', { params: { n: param({ choices: [1] }) } }],
  ["needs a default", { schedule: "@daily", params: { n: param({ type: "string" }) } }],
  ["the Date", { params: { at: new Date(0) } }],
])("a faulty DAG is refused: %s", (message, options) => {
  expect(() => graphOf(one, options)).toThrow(message);
});

test("an error's stack starts at the author's line", () => {
  let stack = "";
  try {
    graphOf(() => {
      empty("fine");
      bash("faulty", { command: 5 });
    });
  } catch (error) {
    stack = (error as Error).stack!;
  }
  const [, file, line] = /([^/]+):(\d+):\d+\)?$/.exec(stack.split("\n")[1]!)!;
  expect(file).toBe("errors.test.ts");
  expect(readFileSync(import.meta.filename, "utf8").split("\n")[Number(line) - 1]).toContain('"faulty"');
});
