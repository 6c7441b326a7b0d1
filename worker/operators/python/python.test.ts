import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocksOf } from "../../../scripts/docs/test-support/pages.ts";
import { scratchDags, scratchFolder } from "../../test-support/scratch-dags.ts";

const folder = scratchFolder();
const inManual = (language: string) => blocksOf("docs/integrations/python.md", language)[0]!;
const dags = await scratchDags({
  "scores.js": inManual("js").replace("/opt/venvs/ml/bin/python", "python3"),
  "jobs/scores.py": inManual("python"),
  "jobs/neighbour.py": "GREETING = 'hello'\n",
  "jobs/work.py": `\uFEFFimport datetime, logging, multiprocessing, sys, time
import millrace, neighbour
NOT_A_TEMPLATE = "{{ {% {#"

def main(first, ds, *, second, params, logical_date):
    print("é printed"); logging.info("logged"); print("warned", file=sys.stderr)
    return [first, second, ds, params, logical_date.isoformat(), neighbour.GREETING, (0.1 + 0.2, 2 ** 53 - 1, None)]

def talk(**context):
    context["ti"].xcom_push("extra", {"a": 1})
    print(millrace.get_connection("db").password)
    return [context["ti"].xcom_pull("main")[0], millrace.get_variable("bucket"), millrace.get_variable("none", 5)]

def give(code): return eval(code)
def square(n): return n * n
def pooled():
    with multiprocessing.Pool(2) as pool:
        return pool.map(square, [2, 3])
async def later(): return "awaited"
def broken(): return 1 / 0
class AirflowSkipException(Exception): pass
def ported(): raise AirflowSkipException("nothing new")
def slow(marker):
    try:
        print("started")
        time.sleep(600)
    finally:
        open(marker, "w").close()
`,
  "syntax.py": "def main(:\n",
  "bad_missing.ts": `import { dag } from "millrace"; import { python } from "millrace/python";
    dag("missing", {}, () => { python("a", { file: "absent.py" }); });`,
  "python.ts": `import { dag, empty, literal } from "millrace";
import { branchPython, python, pythonSensor } from "millrace/python";
const file = "jobs/work.py";
const call = (name, options) => python(name, { file, pythonCallable: name, ...options });
const giving = (code) => ({ file, pythonCallable: "give", opArgs: [literal(code)] });
dag("python", { files: ["jobs/*.py"], params: { n: 1 } }, () => {
  python("main", { file, opArgs: ["{{ dag_run.conf.v }}"], opKwargs: { second: { a: [1] } } }).before(call("talk"));
  for (const name of ["pooled", "later", "broken", "ported", "absent"]) call(name);
  python("big", giving("{'ids': [2 ** 53 + 1]}"));
  python("nan", giving("float('nan')"));
  python("date", giving("datetime.date(2021, 2, 27)"));
  python("key", giving("{1: 2}"));
  python("final", { ...giving("millrace.fail('no use')"), retries: 2 });
  python("exit", giving("sys.exit(0)"));
  python("exit_skip", { ...giving("sys.exit(7)"), skipOnExitCode: 7 });
  python("map_argument", { file, opArgs: [new Map()] });
  python("syntax", { file: "syntax.py" });
  python("no_interpreter", { file, python: "/nowhere/python" });
  pythonSensor("sensor", giving("[1]"));
  branchPython("branch", giving("'right'")).before(empty("left"), empty("right"));
});
dag("slow", { files: ["jobs/*.py"] }, () => { call("slow", { opArgs: ["{{ dag_run.conf.marker }}"] }); });`,
});

const v = `'; import os # {{ 1 }} \\ 😀`;
const run = await dags.run("python", {
  conf: { v },
  logicalDate: "2021-02-27T07:00Z",
  variables: { bucket: "archive" },
  connections: { db: "postgres://etl:dummy-password@db" },
});

test("a function gets its arguments and the context that it names, and its result is the XCom", () => {
  expect(run.results).toMatchObject({
    main: [
      v,
      { a: [1] },
      "2021-02-27",
      { n: 1, v },
      "2021-02-27T07:00:00+00:00",
      "hello",
      [0.1 + 0.2, 2 ** 53 - 1, null],
    ],
    pooled: [4, 9],
    later: "awaited",
    sensor: [1],
  });
  expect(run.logs.main).toEqual(["é printed", "INFO root: logged", "warned"]);
  expect(run.states).toMatchObject({ left: "skipped", right: "success" });
});

test("it reaches XComs, variables and connections, whose secrets are masked", () => {
  expect(run.xcoms.talk).toEqual({ return_value: [v, "archive", 5], extra: { a: 1 } });
  expect(run.logs.talk).toEqual(["***"]);
});

test("the traceback is the error, with only the author's frames", () => {
  expect(run.errors.broken).toMatch(
    /^Traceback \(most recent call last\):\n {2}File "jobs\/work.py", line 20, in broken\n[^]*ZeroDivisionError: division by zero$/,
  );
  expect(run.errors.syntax).toMatch(/File "syntax.py", line 1[^]*SyntaxError/);
});

test("a value that JSON would change fails the task, and is named", () => {
  expect(run.errors).toMatchObject({
    big: expect.stringContaining("has the int 9007199254740993 at ['ids'][0]"),
    nan: expect.stringContaining("is the float nan"),
    date: expect.stringContaining("isoformat()"),
    key: expect.stringContaining("the key 1"),
    map_argument: expect.stringContaining("The Map"),
  });
});

test("it can skip, or fail for good, and an exit is no success", () => {
  expect(run.states).toMatchObject({ ported: "skipped", exit_skip: "skipped" });
  expect([run.errors.final, run.tries.final]).toEqual(["no use", 1]);
  expect(run.errors.exit).toBe("Python exited with code 0 before give() returned.");
});

test("a missing file, function or interpreter is named", () => {
  expect(JSON.stringify(dags.importErrors)).toContain("absent.py");
  expect(run.errors.absent).toContain('has no function "absent". It has: main, talk');
  expect(run.errors.no_interpreter).toContain('"/nowhere/python": this worker has no such program');
});

test("a function that is killed runs its finally blocks", async () => {
  const marker = join(folder, "cleaned");
  const cancel = "select millrace.cancel_run(dag_id, run_id) from millrace.dag_runs where dag_id = 'slow'";
  const { state } = await dags.run("slow", {
    conf: { marker },
    onLog: ({ line }) => line === "started" && void dags.query(cancel),
  });
  expect(state).toBe("failed");
  await expect.poll(() => existsSync(marker), { timeout: 20_000 }).toBe(true);
});

test("the example in the manual runs", async () => {
  expect((await dags.run("scores")).xcoms.train).toEqual({ count: 1 });
});
