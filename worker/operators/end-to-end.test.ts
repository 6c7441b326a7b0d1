// The SDK and its operators through the real loader, engine, worker and runners.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";

const millrace = useInstallation();

test("bash gets outputs, variables and a stored script, and its result reaches the next task", async () => {
  millrace.write(
    "jobs/greet.sh",
    'echo "starting" > /dev/stderr\r\necho "$WHO" {{ var.value.mark }} {{ ds }}\r\n',
  );
  await millrace.value("select millrace.set_variable('mark', '$(exit 1)')");
  await millrace.define(`dag("shell", {}, () => {
    const who = task("who", () => ({ name: "{{ 世界 }}" }))().get("name");
    task("shout", (line: string) => line + "!")(bash("greet", { command: "jobs/greet.sh", env: { WHO: who } }));
    bash("skips", { command: "exit 99" });
  });`);
  const run = await millrace.run("shell", {}, "2021-02-27T00:00Z");
  expect(await millrace.results(run)).toMatchObject({ shout: "{{ 世界 }} $(exit 1) 2021-02-27!" });
  expect(await millrace.states(run)).toMatchObject({ skips: "skipped" });
  expect(await millrace.log(run, "greet")).toContain("starting");
});

test("functions, operators and groups map, and their results are gathered in order", async () => {
  await millrace.define(`dag("mapping", {}, () => {
    const echo = task("echo", (value: unknown) => value, { triggerRule: "none_failed" });
    const numbers = task("numbers", () => ({ list: [1, 2, 3] }))().get("list");
    const odd = task("odd", (n: number) => (n % 2 ? n : skip())).map(numbers);
    const lines = bash.map("line", cross(["a b", "$HOME"], zip(numbers, ["x"])), ([text, pair]) => ({
      command: \`echo \${text} \${pair[1]}\`,
    }));
    const sums = group.map("g", numbers, (n) => task("add", (a, b) => a + b)(n, task("tens", (m) => m * 10)(n)));
    const none = task("none", (n) => n).map(task("nothing", () => [])());
    echo({ odd, lines, sums, none });
  });`);
  const run = await millrace.run("mapping");
  expect(await millrace.errors(run)).toEqual({});
  expect((await millrace.results(run)).echo).toEqual({
    odd: [1, 3],
    lines: ["a b x", "$HOME x"],
    sums: [11, 22, 33],
    none: [],
  });
});

test("a branch follows a group, and a short circuit spares a teardown", async () => {
  await millrace.define(`dag("flow", {}, () => {
    const other = task("other", () => 1)();
    branch("pick", () => "g")().before(group("g", () => [empty("a"), empty("b")]), other);
    task("lenient", (n) => n ?? "absent", { triggerRule: "none_failed" })(other.optional());
    const up = empty("up");
    const down = task("down", () => {})().asTeardown({ setups: up });
    chain(up, shortCircuit("any", () => [])(), empty("work", { triggerRule: "all_done" }), down);
  });`);
  const run = await millrace.run("flow");
  expect(await millrace.states(run)).toMatchObject({
    "g.a": "success",
    "g.b": "success",
    other: "skipped",
    work: "skipped",
    down: "success",
  });
  expect(await millrace.results(run)).toMatchObject({ lenient: "absent" });
});

test("sensors wait as rows within one try, and a timeout is not retried", async () => {
  const file = millrace.path("arrived.csv");
  await millrace.define(`dag("waits", { defaults: { retries: 2 } }, () => {
    const interval = { milliseconds: 50 };
    fileSensor("file", { filepath: ${JSON.stringify(file)}, interval });
    sensor("never", () => false, { interval, timeout: { milliseconds: 200 } })();
    waitSensor("pause", { timeToWait: { milliseconds: 200 } });
  });`);
  const run = await millrace.trigger("waits");
  await millrace.reaches(run, { file: "deferred", never: "failed", pause: "success" });
  writeFileSync(file, "");
  await millrace.ended(run);
  expect(await millrace.results(run)).toEqual({ file });
  expect(await millrace.byTask(run, "try_number")).toEqual({ file: 1, never: 1, pause: 1 });
});

test("one DAG triggers another and waits for it, while a third watches its task", async () => {
  await millrace.define(`
    dag("child", {}, () => { task("load", () => context().conf.ok || fail("no"))(); });
    dag("parent", {}, () => {
      const ok = task("ok", () => context().conf.ok)();
      triggerDagRun("start", { triggerDagId: "child", conf: { ok }, logicalDate: "{{ ts }}", waitForCompletion: true });
    });
    dag("watcher", {}, () => {
      externalTaskSensor("watch", {
        externalDagId: "child", externalTaskId: "load", executionDelta: { hours: 1 }, failedStates: ["failed"],
      });
    });`);
  for (const [ok, day, state] of [
    [true, "2021-01-01", "success"],
    [false, "2021-01-02", "failed"],
  ] as const) {
    const early = await millrace.trigger("watcher", {}, `${day}T01:00Z`);
    await millrace.reaches(early, { watch: "deferred" });
    expect((await millrace.run("parent", { ok }, `${day}T00:00Z`)).state).toBe(state);
    expect(await millrace.ended(early)).toBe(state);
    expect((await millrace.run("watcher", {}, `${day}T01:00Z`)).state).toBe(state);
  }
});

test("an outlet's extra reaches the DAG that waits for the asset, and an empty task updates its outlets", async () => {
  await millrace.define(`
    const [orders, stock] = [asset("orders"), asset("stock")];
    dag("producer", {}, () => {
      task("load", () => context().setOutletExtra(orders, { rows: 3 }), { outlets: [orders] })();
      empty("done", { outlets: [stock] });
    });
    dag("consumer", { schedule: [orders, stock] }, () => {
      task("read", async () => (await context().triggeringAssetEvents()).find((event) => event.uri === "orders").extra)();
    });`);
  await millrace.run("producer");
  await eventually(async () => {
    expect(await millrace.column("select value from millrace.xcoms where dag_id = 'consumer'")).toEqual([
      { rows: 3 },
    ]);
  });
});

test("a deferred task keeps its state and its XComs, and an empty task's callback runs", async () => {
  const file = millrace.path("called");
  await millrace.define(`dag("resuming", {}, () => {
    const job = task("job", async () => {
      const { resume, xcomPush, xcomPull } = context();
      if (resume) return [resume.state, await xcomPull("job", "early")];
      await xcomPush("early", 1);
      defer({ delay: { milliseconds: 10 }, state: { id: 7 } });
    })();
    empty("end", { onSuccess: ({ state }) => fs.writeFileSync(${JSON.stringify(file)}, state) }).after(job);
  });`);
  expect(await millrace.results(await millrace.run("resuming"))).toEqual({ job: [{ id: 7 }, 1] });
  await eventually(async () => expect(readFileSync(file, "utf8")).toBe("success"));
});

test("a mistake in a DAG is reported at its line", async () => {
  millrace.write(
    "typo.ts",
    `import { dag, empty } from "millrace";\ndag("typo", {}, () => {\n  empty("t", { retrys: 1 });\n});\n`,
  );
  await millrace.load();
  expect(await millrace.column("select message from millrace.import_errors")).toEqual([
    expect.stringMatching(/typo\.ts:3.*Did you mean "retries"/s),
  ]);
});
