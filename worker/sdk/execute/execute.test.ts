import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  asset,
  bash,
  branch,
  context,
  defer,
  empty,
  fail,
  group,
  literal,
  param,
  shortCircuit,
  skip,
  task,
  variable,
} from "../../index.ts";
import { attempt, briefFor, demo, standInHost } from "../test-support/stand-in.ts";
import { executeCallback, renderTask } from "./index.ts";

const echo = task("echo", (...values: unknown[]) => values.map((value) => value ?? "none"));
const producer = task("a", (): any => null);
const alone = (body: () => unknown, options = {}) => demo(() => task("t", body, options)());

test("the context has the run's dates, and params from the DAG, then the task, then the conf", async () => {
  function read() {
    const { ds, localDs, logicalDate, params } = context();
    (params.list as number[]).push(1);
    return [ds, localDs, logicalDate.toISO(), params];
  }
  const definition = demo(() => task("t", read, { params: { b: "task", c: "task" } })(), {
    timezone: "Asia/Tokyo",
    params: { a: param({ default: "dag" }), b: "dag", c: "dag", list: [] },
  });
  const expected = [
    "2021-02-27",
    "2021-02-28",
    "2021-02-27T20:00:00.000Z",
    { a: "dag", b: "task", c: "conf", list: [1] },
  ];
  for (let again = 0; again < 2; again++)
    expect((await attempt(definition, "t", { conf: { c: "conf" } })).value).toEqual(expected);
});

test("only the author's text is rendered, and never an input, a variable, an item or a literal", async () => {
  const definition = demo(() =>
    echo
      .partial("{{ ds }} {{ dag_run.conf.x }}", producer(), variable("v"), literal("{{ ds }}"))
      .map(["{{ ds }}"]),
  );
  const result = await attempt(definition, "echo", {
    conf: { x: "{{ ds }}" },
    inputs: { a: "{{ ds }}" },
    item: "{{ ds }}",
    answers: { variable: () => ({ value: "{{ ds }}" }) },
  });
  expect(result.value).toEqual(["2021-02-27 {{ ds }}", ...Array(4).fill("{{ ds }}")]);
  expect(result.rendered).toEqual({ "args[0]": "2021-02-27 {{ ds }}" });
});

test("templates can use the DAG's own macros and filters", async () => {
  const definition = demo(() => echo("{{ twice(2) | tag }}"), {
    userDefinedMacros: { twice: (n: number) => n * 2 },
    userDefinedFilters: { tag: (n: number) => `<${n}>` },
  });
  expect((await attempt(definition, "echo")).value).toEqual(["<4>"]);
});

test("an input that didn't come with the claim is asked for once", async () => {
  const definition = demo(() => ((a) => echo(a.get("x"), a.get("y").get(0)))(producer()));
  const { value, asked } = await attempt(definition, "echo", {
    answers: { xcom: () => ({ state: "success", isList: false, value: { x: 1, y: [2] } }) },
  });
  expect(value).toEqual([1, 2]);
  expect(asked).toEqual([["xcom", { taskId: "a", key: "return_value" }]]);
});

test.each([
  [{ state: "skipped", isList: false }, '"a" was skipped', "none"],
  [{ state: "failed", isList: false, value: 1 }, '"a" failed', "none"],
  [{ state: "running", isList: false }, '"a" has not finished', "none"],
  [{ state: "failed", isList: true, value: [1] }, 'an item of "a" failed', [1]],
])(
  "an input in state %j fails its consumer by name, unless it is optional",
  async (answer, message, fallback) => {
    const answers = { xcom: () => answer };
    expect(
      (
        await attempt(
          demo(() => echo(producer())),
          "echo",
          { answers },
        )
      ).error,
    ).toContain(message);
    expect(
      (
        await attempt(
          demo(() => echo(producer().optional())),
          "echo",
          { answers },
        )
      ).value,
    ).toEqual([fallback]);
  },
);

test("a gathered list is usable when items were skipped", async () => {
  const answers = { xcom: () => ({ state: "skipped", isList: true, value: [1, 3] }) };
  expect(
    (
      await attempt(
        demo(() => echo(producer.map([1, 2, 3]))),
        "echo",
        { answers },
      )
    ).value,
  ).toEqual([[1, 3]]);
});

test("a missing field, XCom key or variable is named", async () => {
  const answers = { xcom: () => ({ state: "success", isList: false }), variable: () => ({}) };
  const run = (input: () => unknown) =>
    attempt(
      demo(() => echo(input())),
      "echo",
      { inputs: { a: { x: 1 } }, answers },
    );
  expect((await run(() => producer().get("toString"))).error).toContain(
    '.toString of the output of task "a", but there is no such field',
  );
  expect((await run(() => producer().xcom("path"))).error).toContain("pushed nothing under that key");
  expect((await run(() => variable("BUCKET"))).error).toContain('"BUCKET" is not set');
  expect((await run(() => variable("BUCKET", "spare"))).value).toEqual(["spare"]);
});

test("every task of a mapped group can take the item or its fields", async () => {
  const definition = demo(() =>
    group.map("g", [{ name: "x" }], (item) => echo(item.name, `${item.name}.csv`).after(empty("first"))),
  );
  expect((await attempt(definition, "g.echo", { item: { name: "{{ y }}" } })).value).toEqual([
    "{{ y }}",
    "{{ y }}.csv",
  ]);
});

test("an item that a function closes over fails, and doesn't pass for its value", async () => {
  const definition = demo(() => group.map("g", ["x"], (item) => task("t", () => `${item}`)()));
  expect((await attempt(definition, "g.t", { item: "x" })).error).toContain("as a task's argument");
});

test("an error is retried and logged with its stack, while fail() is final and skip() skips", async () => {
  const thrown = await attempt(
    alone(() => Promise.reject(new RangeError("too\0far"))),
    "t",
  );
  expect(thrown).toMatchObject({ state: "failed", error: "RangeError: too\uFFFDfar", mayRetry: true });
  expect(thrown.log).toContain("execute.test.ts");
  expect(
    await attempt(
      alone(() => Promise.reject(undefined)),
      "t",
    ),
  ).toMatchObject({ error: "Threw undefined" });
  expect(
    await attempt(
      alone(() => fail("bad input")),
      "t",
    ),
  ).toMatchObject({ error: "bad input", mayRetry: false });
  expect(
    await attempt(
      alone(() => skip("no rows")),
      "t",
    ),
  ).toMatchObject({ state: "skipped", log: "Skipped: no rows\n" });
  expect(
    (
      await attempt(
        alone(() => ({ n: NaN })),
        "t",
      )
    ).error,
  ).toContain('The result of task "t" has NaN at .n');
  expect(
    (
      await attempt(
        alone(() => NaN, { doXcomPush: false }),
        "t",
      )
    ).state,
  ).toBe("success");
  expect(
    (
      await attempt(
        alone(() => 1),
        "gone",
      )
    ).error,
  ).toContain('had the task "gone" when it was loaded');
});

test("a file that is missing from the task's folder is explained, and one elsewhere is not", async () => {
  const errorFor = async (file: string) =>
    (
      await attempt(
        alone(() => readFileSync(file)),
        "t",
      )
    ).error;
  expect(await errorFor("data/rates.csv")).toMatch(/ENOENT.*rates\.csv.* lists in `files`/);
  expect(await errorFor("/no/rates.csv")).toMatch(/ENOENT.*rates\.csv'$/);
});

test("a push that was not awaited still counts", async () => {
  const definition = alone(() => void context().xcomPush("k", [1]));
  expect((await attempt(definition, "t")).asked).toEqual([["xcom_push", { key: "k", value: "[1]" }]]);
  const answers = {
    xcom_push: () => {
      throw new Error("refused");
    },
  };
  expect((await attempt(definition, "t", { answers })).error).toBe("refused");
});

test("multipleOutputs pushes each field", async () => {
  const { asked } = await attempt(
    alone(() => ({ a: 1, b: "x" }), { multipleOutputs: true }),
    "t",
  );
  expect(asked.map(([, question]) => question)).toEqual([
    { key: "a", value: "1" },
    { key: "b", value: '"x"' },
  ]);
});

test("extras go with the outlets that the task declares", async () => {
  const run = (uri: string) =>
    attempt(
      alone(() => context().setOutletExtra(asset(uri), { rows: 3 }), { outlets: [asset("a")] }),
      "t",
    );
  expect((await run("a")).assetExtras).toEqual({ a: { rows: 3 } });
  expect((await run("b")).error).toContain("'b' is not an outlet");
});

test("a branch follows children and groups, and fails on anything else", async () => {
  const definition = demo(() =>
    group("g", () => {
      const pick = branch("pick", () => context().conf.choice as string)();
      pick.before(
        empty("a").before(empty("far")),
        group("both", () => [empty("x"), empty("y")]),
      );
    }),
  );
  const choose = (choice: unknown) => attempt(definition, "g.pick", { conf: { choice } });
  expect((await choose("g.a")).follow).toEqual(["g.a"]);
  expect((await choose(["a", "g.both", "g.a"])).follow).toEqual(["g.a", "g.both.x", "g.both.y"]);
  expect((await choose(null)).follow).toEqual([]);
  for (const wrong of ["g.far", "nowhere", 3, [["g.a"]]])
    expect((await choose(wrong)).error).toContain("not the id of one of its direct children");
});

test("a short circuit trips on what is false or empty", async () => {
  const run = async (result: unknown, options = {}) =>
    (
      await attempt(
        demo(() => shortCircuit("t", () => result, options)()),
        "t",
      )
    ).shortCircuit;
  for (const result of [false, 0, "", null, undefined, [], {}]) expect(await run(result)).toBe("descendants");
  for (const result of [true, "no", [0]]) expect(await run(result)).toBeUndefined();
  expect(await run(false, { ignoreDownstreamTriggerRules: false })).toBe("children");
});

test("a task defers with saved state, and goes on from it", async () => {
  const definition = alone(
    () => context().resume?.state ?? defer({ delay: { seconds: 2 }, until: "2021-03-01", state: { job: 7 } }),
  );
  expect((await attempt(definition, "t")).deferral).toEqual({
    afterMs: 2000,
    until: "2021-03-01T00:00:00.000Z",
    state: '{"job":7}',
  });
  expect(
    (await attempt(definition, "t", { resume: { state: { job: 7 }, event: { type: "time" } } })).value,
  ).toEqual({ job: 7 });
  expect(
    (
      await attempt(
        alone(() => defer({})),
        "t",
      )
    ).error,
  ).toContain("would never wake");
});

test("every callback of a list runs, also after one has failed", async () => {
  const calls: unknown[] = [];
  const note = ({ taskId, state, error, logUrl }: any) =>
    void calls.push([taskId, state, error, logUrl, context().ds]);
  const definition = demo(
    () => empty("t", { onFailure: [() => Promise.reject(new Error("no mail")), note] }),
    { onFailure: note },
  );
  const brief = { ...briefFor("t"), event: "failure", state: "failed", error: "boom" } as const;
  await expect(executeCallback(definition, brief, standInHost().host)).rejects.toThrow("no mail");
  await executeCallback(definition, { ...brief, taskId: null }, standInHost().host);
  expect(calls).toEqual(
    ["t", null].map((taskId) => [taskId, "failed", "boom", "http://localhost/log", "2021-02-27"]),
  );
});

test("rendering a task runs nothing, and describes inputs that aren't there", async () => {
  const definition = demo(() =>
    bash("t", { command: "exit {{ ds_nodash }}", env: { A: producer() }, retries: 1 }),
  );
  const { host } = standInHost({ xcom: () => ({ state: null, isList: false }) });
  expect(await renderTask(definition, briefFor("t"), host)).toEqual({
    command: "exit 20210227",
    env: { A: '<the output of task "a">' },
  });
});
