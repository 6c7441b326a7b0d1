import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { useInstallation } from "../test-support/installation.ts";
import { millraceIn } from "./test-support/millrace.ts";

const site = useInstallation();
const { start, run, ok, fails, json } = millraceIn(site);

beforeAll(() =>
  site.define(`
    const until = async (file) => { while (!fs.existsSync(file)) await new Promise((go) => setTimeout(go, 20)); };
    const pair = () => chain(task("a", () => 7)(), task("b", () => console.log("from b"))());
    dag("tokyo", { timezone: "Asia/Tokyo", params: { n: 1 } }, pair);
    for (const id of ["cleared", "marked", "passing", "pause_1", "pause_2"]) dag(id, {}, pair);
    dag("daily", { schedule: "@daily", startDate: "2021-01-01" }, pair);
    dag("broken", {}, () => { task("boom", () => { throw new Error("no \\x1b[2Jluck"); })(); });
    dag("held", {}, () => { task("wait", () => until("/no/such/file"))(); });
    dag("chatty", {}, () => { task("talk", () => { for (let i = 1; i <= 12000; i++) console.log("line " + i); })(); });
    dag("mapped", {}, () => { task("each", (n) => console.log("item " + n)).map([10, 20]); });
    dag("retried", {}, () => {
      task("twice", async () => {
        console.log("try " + context().tryNumber);
        await until(context().conf.gate);
        if (context().tryNumber === 1) throw new Error("once more");
      }, { retries: 1, retryDelay: { milliseconds: 1 } })();
    });
    dag("producer", {}, () => { task("make", () => 1, { outlets: [asset("s3://orders")] })(); });
    dag("sums", { params: { n: 1 } }, () => {
      const first = task("first", () => 7)();
      task("second", async (n) => n + context().params.n + Number(await context().variable("extra")))(first);
      bash("echo", { command: "echo {{ ds }} {{ params.n }}" });
    });
    dag("signed", {}, () => {
      const login = task("login", async () => (await context().maskSecret("s3cret"), { token: "Bearer s3cret" }))();
      task("use", ({ token }) => token.length)(login);
    });
    dag("poolless", {}, () => { task("a", () => 1, { pool: "absent" })(); });
    dag("given", {}, () => {
      task("show", async (n) => [n, process.env.LIMITS, await context().variable("who")])(task("n", () => 0)());
    });
  `),
);

describe.concurrent("dags", () => {
  test("are listed and described", async () => {
    expect(await ok("dags list")).toMatch(/^daily +\| file1\.ts \| millrace \| false +\| @daily/m);
    expect(await json("dags list --columns dag_id,timezone")).toContainEqual({
      dag_id: "tokyo",
      timezone: "Asia/Tokyo",
    });
    expect(await ok("dags details tokyo -o plain")).toMatch(/^timezone +Asia\/Tokyo$/m);
    expect(await ok("dags show tokyo")).toContain('"a" -> "b"');
    expect(await ok("dags next-execution daily -n 2")).toMatch(/^(\d{4}-\d\d-\d\dT00:00:00\+00:00\n){2}$/);
    expect((await run("dags next-execution daily -n 50")).stderr).toContain("plans at most 16 ahead");
    expect(await ok("tasks list tokyo")).toBe("a\nb\n");
  });

  test("have their versions, source, tries and other records listed", async () => {
    await site.define(
      `dag("recorded", { onSuccess: () => {} }, () => { task("only", () => 1)(); });`,
      "recorded.ts",
    );
    const { runId } = await site.run("recorded");
    expect(await json("dags list-versions recorded")).toMatchObject([
      { dag_version: 1, filename: "recorded.ts" },
    ]);
    expect(await ok("dags source recorded")).toBe(`${readFileSync(site.path("dags/recorded.ts"), "utf8")}\n`);
    expect(await json(`tasks list-tries recorded ${runId}`)).toMatchObject([
      { task_id: "only", try_number: 1 },
    ]);
    expect(await json(`dags list-callbacks recorded ${runId}`)).toMatchObject([{ event: "success" }]);
    for (const name of ["missed", "asset-events", "sla-misses"])
      expect(await json(`dags list-${name} recorded`)).toEqual([]);
  });

  test("a trigger names what holds up that DAG, and no other's trouble", async () => {
    await site.reaches(await site.trigger("poolless"), { a: "queued" });
    const [own, other] = await Promise.all([run("dags trigger poolless"), run("dags trigger given")]);
    expect(own.stderr).toContain("the pool 'absent'");
    expect(other.stderr).not.toContain("absent");
  });

  test("a run is triggered and found by a date in the DAG's zone, and its conf keeps its digits", async () => {
    const printed = await ok(`dags trigger tokyo -l 2021/3/1 -c '{"n": 1.10}' --wait -o json`);
    expect(printed).toContain('"conf":{"n":1.10}');
    expect(JSON.parse(printed)).toMatchObject([
      { state: "success", logical_date: "2021-02-28T15:00:00+00:00" },
    ]);
    expect(await ok("dags state tokyo 2021-02-28T15:00Z")).toBe('success, {"n": 1.10}\n');
    expect(await ok("dags state tokyo 2021-03-02")).toBe("None\n");
    expect(await ok("tasks state tokyo b 2021-03-01")).toBe("success\n");
    expect(await json("tasks states-for-dag-run tokyo 2021-03-01")).toHaveLength(2);
    expect(await json("dags list-runs tokyo --state SUCCESS -s 2021-03-01 -e 2021-03-01")).toHaveLength(1);
    expect(await json("dags list-runs tokyo -s 2021-03-02")).toEqual([]);
  });

  test("--wait exits with 1 for a failed run, and names the cause harmlessly", async () => {
    expect(await fails("dags trigger broken --wait")).toMatch(/boom failed: .*no \\u001b\[2Jluck/);
  });

  test.each([
    ["dags trigger nope", 1, "There is no DAG 'nope'"],
    ["dags trigger tokyo -c {n:1}", 2, "It is not JSON"],
    [`dags trigger tokyo -c '{"n": 9007199254740993}'`, 1, "hint: Put it in double quotes"],
    ["dags trigger tokyo -l 01/02/2021", 1, "Write it year first"],
    ["dags list -o csv", 2, "table, json, yaml, plain"],
    ["tasks clear tokyo -t ( -y", 2, "Invalid regular expression"],
    ["worker --slots 0", 2, "whole number from 1"],
  ])("`%s` is refused", async (line, code, message) => {
    expect(await fails(line, code)).toContain(message);
  });

  test("pausing by a pattern asks first", async () => {
    const paused = () => site.column("select dag_id from millrace.dags where is_paused order by 1");
    expect(await fails("dags pause ^pause_ --treat-dag-id-as-regex")).toContain("add -y");
    expect(await paused()).toEqual([]);
    await ok("dags pause ^pause_ --treat-dag-id-as-regex", { input: "Y\n" });
    await ok("dags unpause pause_2");
    expect(await paused()).toEqual(["pause_1"]);
    expect((await run("dags trigger pause_1")).stderr).toContain("The DAG is paused");
    await ok("dags delete pause_1 -y");
    expect(await site.rows("select from millrace.dag_runs where dag_id = 'pause_1'")).toEqual([]);
  });

  test("a run is cancelled, marked, annotated and deleted", async () => {
    const held = { dagId: "held", runId: "mine" };
    const waiting = start("dags trigger held -r mine --wait");
    await waiting.prints("running         wait");
    await ok("dags cancel held mine");
    expect(await waiting.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("cancelled") });
    await ok("dags mark held mine success");
    await ok("dags note held mine 'by hand'");
    expect(await site.rows("select state, note from millrace.dag_runs where run_id = 'mine'")).toEqual([
      { state: "success", note: "by hand" },
    ]);
    await ok("dags delete-run held mine -y");
    expect(await site.state(held)).toBeUndefined();
  });
});

describe.concurrent("tasks", () => {
  test("clear shows its dry run, and changes nothing without a yes", async () => {
    const first = await site.run("cleared", {}, "2021-01-01Z");
    const second = await site.run("cleared", {}, "2021-01-02Z");
    expect(await fails("tasks clear cleared -t ^a -d", 1, { input: "n\n" })).toContain(
      "Clear 4 task instances?",
    );
    expect(await json("tasks clear cleared -e 2021-01-01 -t ^a --dry-run")).toMatchObject([
      { run_id: first.runId, task_id: "a" },
    ]);
    await ok(`tasks clear cleared --run-id ${second.runId} --task-ids b`, { input: "y\n" });
    await site.ended(second);
    expect(await site.byTask(first, "try_number")).toEqual({ a: 1, b: 1 });
    expect(await site.byTask(second, "try_number")).toEqual({ a: 1, b: 2 });
  });

  test("a date that two runs share names neither, and an id marks and annotates one", async () => {
    const [marked] = await Promise.all([1, 2].map(() => site.run("marked", {}, "2021-01-01Z")));
    expect(await fails("tasks mark marked b 2021-01-01 failed")).toContain(marked.runId);
    await ok(`tasks mark marked b ${marked.runId} failed`);
    await ok(`tasks note marked b ${marked.runId} why`);
    expect(await site.byTask(marked, "concat(state, note)")).toEqual({ a: "success", b: "failedwhy" });
  });

  test("logs --follow prints while the task runs, and goes on through a retry", async () => {
    await site.trigger("retried", { gate: site.path("gate") });
    const following = start("tasks logs retried twice --follow");
    await following.prints("try 1\n");
    writeFileSync(site.path("gate"), "");
    expect(await following.ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^try 1\n[^]*try 2\n$/),
    });
    expect(await ok("tasks logs retried twice --try-number 1")).not.toContain("try 2");
  });

  test("a long log comes whole, and a reader may leave early", async () => {
    await site.run("chatty");
    expect(await ok("tasks logs chatty talk")).toBe(
      Array.from({ length: 12000 }, (_, i) => `line ${i + 1}\n`).join(""),
    );
    const unread = start("tasks logs chatty talk");
    unread.child.stdout.destroy();
    expect(await unread.ended).toMatchObject({ code: 0, stderr: "" });
  });

  test("a mapped task's log needs an item", async () => {
    await site.run("mapped");
    expect(await fails("tasks logs mapped each")).toContain("--map-index from 0 to 1");
    expect(await ok("tasks logs mapped each --map-index 1")).toBe("item 20\n");
  });

  test("test takes a real run's inputs and the project's variables, and leaves no record", async () => {
    await site.rows("select millrace.set_variable('extra', '100')");
    const real = await site.run("sums", { n: 20 });
    expect(await ok(`tasks test sums second ${real.runId}`)).toContain("It returned 127");
    expect(await site.byTask(real, "try_number")).toMatchObject({ second: 1 });
  });

  test("test refuses a real run's masked inputs until they are given", async () => {
    const { runId } = await site.run("signed", { key: "***" });
    const [trial, upstream] = [`tasks test signed use ${runId}`, `--upstream '{"login": {"token": "four"}}'`];
    expect(await fails(trial)).toMatch(/result of 'login' holds \*\*\*.*--upstream/);
    expect(await fails(`${trial} ${upstream}`)).toMatch(/conf's 'key' holds \*\*\*.*--conf/);
    expect(await ok(`${trial} ${upstream} --conf '{"key": "***"}'`)).toContain("It returned 4");
  });

  test("test takes results, variables and an environment from its flags", async () => {
    const flags = `--upstream '{"n": 5}' --var who=a=b --env-vars '{"LIMITS": [{}]}'`;
    expect(await ok(`tasks test given show ${flags}`)).toContain('It returned [5,"[{}]","a=b"]');
  });

  test("dags test and tasks render need no database", async () => {
    const alone = { env: { MILLRACE_DATABASE_URL: "" } };
    expect(await fails("dags test broken", 1, alone)).toBe("");
    expect(await ok(`tasks render sums echo 2021-05-06 -t '{"n": 5}'`, alone)).toContain("echo 2021-05-06 5");
    expect(existsSync(site.path(".millrace/postgres"))).toBe(false);
  });
});

describe.concurrent("other groups", () => {
  test("a backfill is previewed, run to its end, paused and cancelled", async () => {
    const create = "backfill create --dag-id daily --from-date 2021-01-01 --to-date";
    expect((await json(`${create} 2021-01-03 --dry-run`)).map((row) => row.action)).toEqual([
      "create",
      "create",
      "create",
    ]);
    expect(await run(`${create} 2021-01-03 --wait`)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("3/3 runs, completed"),
    });
    const [{ backfill_id }] = await json(`${create} 2026-01-01 --max-active-runs 1`);
    await ok(`backfill pause ${backfill_id}`);
    expect((await json("backfill list")).map((row) => row.state)).toEqual(["paused", "completed"]);
    await ok(`backfill cancel ${backfill_id}`);
    expect(await fails(`backfill unpause ${backfill_id}`)).toContain("its state is cancelled");
  });

  test("an XCom is set with all its digits, read and deleted", async () => {
    await ok("dags trigger passing -r one --wait");
    await ok("xcoms set passing a one -k big 9007199254740993");
    expect(await ok("xcoms get passing a one -k big")).toBe("9007199254740993\n");
    await ok("xcoms delete passing a one -k big");
    expect(await json("xcoms list passing one")).toEqual([
      { task_id: "a", map_index: -1, key: "return_value", value: 7 },
    ]);
    expect(await fails("xcoms get passing a one -k big")).toContain("has no XCom 'big'");
  });

  test("an asset is materialized and updated", async () => {
    await ok("assets materialize --name s3://orders --wait");
    await ok(`assets emit s3://orders --extra '{"rows": 3}'`);
    expect(await site.column("select source_dag_id from millrace.asset_events order by event_id")).toEqual([
      "producer",
      null,
    ]);
    expect(await json("assets list")).toMatchObject([{ uri: "s3://orders", producing_dags: ["producer"] }]);
  });

  test("Airflow's pools file goes in, also with a BOM and CRLF, and comes out the same", async () => {
    const airflows = readFileSync(new URL("fixtures/pools.json", import.meta.url), "utf8");
    writeFileSync(site.path("in.json"), `\uFEFF${airflows.replaceAll("\n", "\r\n")}`);
    await ok("pools import in.json");
    await ok("pools export out.json");
    expect(readFileSync(site.path("out.json"), "utf8").trim()).toBe(airflows.trim());

    for (const bad of [{ slots: -5 }, { slots: "many" }]) {
      writeFileSync(site.path("in.json"), JSON.stringify({ good: { slots: 1 }, bad }));
      expect(await fails("pools import in.json")).toContain("the entry 'bad'");
    }
    await ok("pools set hello_pool -1 wide");
    expect(await json("pools get hello_pool")).toMatchObject([{ slots: -1, description: "wide" }]);
    await ok("pools delete hello_pool");
    expect(await site.column("select name from millrace.pools")).toEqual(["default_pool"]);
  });

  test("a variable's value comes back exactly", async () => {
    const value = `{"id":9007199254740993,"text":"'; $(x) 日本"}`;
    await ok(["variables", "set", "k", value]);
    expect(await ok("variables get k --json")).toBe(`${value}\n`);
    await ok("variables delete k");
    expect(await ok("variables get k -d none")).toBe("none\n");
    expect(await fails("variables get k")).toContain("There is no variable 'k'");
  });

  test("db shell passes on arguments, input and psql's exit code", async () => {
    expect(await ok("db shell -At -v n=41", { input: "select :n + 1" })).toBe("42\n");
    await fails("db shell -v ON_ERROR_STOP=1", 3, { input: "select nonsense" });
  });

  test("no password is printed, and a database without Millrace says what to run", async () => {
    const url = new URL(site.url);
    url.pathname = "/postgres";
    expect(await fails("dags list", 1, { env: { MILLRACE_DATABASE_URL: url.href } })).toContain(
      "millrace db migrate",
    );
    url.password = "hunter2";
    const wrong = { env: { MILLRACE_DATABASE_URL: url.href } };
    const printed =
      (await fails("db check", 1, wrong)) + (await ok("config get-value database sql_alchemy_conn", wrong));
    expect(printed).toContain(":***@");
    expect(printed).not.toContain("hunter2");
  });
});

test("reserialize and list-import-errors name a bad file, and exit with 1", async () => {
  site.write("bad.ts", 'import "millrace";\nthrow new Error("not today");');
  expect(await fails("dags reserialize")).toContain("bad.ts did not load: bad.ts:2: not today");
  expect(await run("dags list-import-errors")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("not today"),
  });
});
