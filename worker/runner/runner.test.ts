import { rmSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { logLimits } from "../executor/log-buffer.ts";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { allDie, useTraces } from "../test-support/traces.ts";

const installation = useInstallation({ worker: false });
const traces = useTraces(installation);

beforeAll(async () => {
  await traces.define(`
    const cycle = {}; cycle.self = cycle;
    dag("values", {}, () => {
      const values = { nan: NaN, big: 1n, cycle, date: new Date(0), nul: "a\\0b", half: "\\ud800", fine: { z: "\\\\u0000", a: [1e21, "1.0"] } };
      for (const [id, value] of Object.entries(values)) task(id, () => value)();
      task("thrown", () => { throw new Error("a\\0b\\ud800" + "x".repeat(1e6)); })();
      task("refused", () => "poison")();
    });
    dag("inputs", {}, () => {
      const [small, large] = [20_000, 2_000_000].map((length) => task("of_" + length, () => "x".repeat(length))());
      task("reader", (...texts) => texts.map((text) => text.length))(small, large);
    });
    dag("batch", {}, () => {
      for (let index = 0; index < 30; index++) {
        const say = task("say_" + index, () => { const text = context().conf.texts[index]; process.stdout.write(text + "\\n"); return text; });
        task("hear_" + index, (text) => [text, { ...context() }.ds])(say());
      }
    });
    dag("called", {}, () => { task("t", () => 1)(); });
    dag("caller", {}, () => {
      task("t", async () => {
        const { tryNumber, triggerRun } = context();
        for (const customer of tryNumber === 1 ? ["a", "b", "b"] : ["c", "b", "a", "b"]) await triggerRun({ dagId: "called", conf: { customer } });
        await triggerRun({ dagId: "called", conf: { customer: "keyed " + tryNumber }, key: "once" });
        if (tryNumber === 1) throw new Error("once");
      }, { retries: 1, retryDelay: { seconds: 0 } })();
    });
    dag("endings", {}, () => {
      const bystander = task("bystander", () => gate("endings"))();
      task("exit", () => { console.log("last words"); process.exit(0); })();
      task("memory", () => { for (const kept = []; ; ) kept.push(new Array(1e6).fill(1.5)); })();
      task("rejection", () => { Promise.reject(new Error("nobody awaited this")); })();
      task("timer", async () => { setTimeout(() => { throw new Error("from a timer"); }); await gate("never"); })();
      task("channel", async () => { fs.writeSync(4, "oops\\n"); await gate("never"); })();
    });
    dag("timeouts", { defaults: { executionTimeout: { seconds: 3 } } }, () => {
      task("spin", () => {
        note("tree", process.pid);
        note("tree", cp.spawn("sleep", ["100"], { detached: true, env: { PATH: process.env.PATH } }).pid);
        for (;;);
      })();
      const tree = file("tree");
      bash("bash", { command: "trap '' TERM; echo $$ >> " + tree + "; (setsid sleep 100 & echo $! >> " + tree + "); sleep 100" });
      task("polite", () => new Promise((resolve) => context().signal.addEventListener("abort", () => resolve(console.log("tidied")))))();
    });
    dag("talker", {}, () => {
      task("t", async () => {
        const { tryNumber } = context();
        console.log("out", tryNumber); console.error("err"); cp.execSync("echo child > /dev/stderr", { stdio: "inherit" }); console.log("out again");
        await gate("talker");
        process.stdout.write("756e", "hex"); process.stdout.write("finished");
        if (tryNumber === 1) throw new Error("once");
      }, { retries: 1, retryDelay: { seconds: 0 } })();
    });
    dag("flood", {}, () => {
      task("t", async () => {
        const block = Buffer.alloc(2 ** 20, "x");
        for (let written = 0; written < 1024; written++) process.stdout.write(block);
        console.log("\\nthe end");
      })();
    });

    let calls = 0;
    const look = () => ({ pid: process.pid, calls: ++calls, cwd: process.cwd(), env: { ...process.env } });
    const alone = { defaults: { queue: "alone" } };
    dag("hygiene", alone, () => {
      chain(
        task("before", look)(),
        task("messy", () => {
          process.env.ADDED = "1"; delete process.env.KEPT;
          const folder = fs.mkdtempSync(file("cwd")); process.chdir(folder); fs.rmdirSync(folder);
          cp.execSync("true");
        })(),
        bash("env", { command: "env" }),
        task("after", look)(),
        task("fresh", look, { isolation: "fresh" })(),
      );
    });
    dag("strays", alone, () => {
      task("t", () => {
        const { kind } = context().conf;
        if (kind === "timer") { setInterval(() => undefined, 1); note(kind, process.pid); }
        if (kind === "detached") { const child = cp.spawn("sleep", ["100"], { detached: true, stdio: "ignore" }); child.unref(); note(kind, child.pid); }
        if (kind === "background") note(kind, Number(cp.execSync("sleep 100 >/dev/null 2>&1 & echo $!")));
      })();
    });
    dag("daemon", alone, () => {
      bash("daemon", { command: "setsid sleep 100 >/dev/null 2>&1 & until [ $(ps -o sid= $!) = $! ]; do :; done; echo $! >> " + file("daemon") });
    });
    dag("homeless", { defaults: { queue: "homeless" } }, () => { task("t", () => 1)(); });`);
  const secrets = {
    MILLRACE_DATABASE_URL: installation.url,
    MILLRACE_SECRET_KEY: "the-key".padEnd(32, "-"),
    PGPASSWORD: "the-password",
  };
  await Promise.all([
    installation.spawnWorker({ slots: 8, queues: ["default"] }, { NODE_OPTIONS: "--max-old-space-size=200" }),
    installation.spawnWorker({ slots: 1, queues: ["alone"] }, { ...secrets, KEPT: "yes" }),
  ]);
});

test("a value that can't be stored, or that the database refuses, fails its own task and says why", async () => {
  await installation.rows(
    `alter table millrace_engine.xcoms add constraint no_poison check (value::text <> '"poison"')`,
  );
  const run = await installation.run("values");
  expect(await installation.results(run)).toEqual({ fine: { z: "\\u0000", a: [1e21, "1.0"] } });
  expect(await installation.errors(run)).toEqual({
    nan: expect.stringContaining("NaN"),
    big: expect.stringContaining("BigInt"),
    cycle: expect.stringContaining("cycle"),
    date: expect.stringContaining("Date"),
    nul: expect.stringContaining("NUL"),
    half: expect.stringContaining("surrogate"),
    thrown: expect.stringMatching(/a\uFFFDb\uFFFDx{1000,8000}…$/),
    refused: expect.stringContaining("no_poison"),
  });
});

test("values and logs that share an exchange each come through whole, whatever their characters", async () => {
  const unit = fc.constantFrom("a", "é", "漢", "😀", "\x1e", '"', "\\", "\t", "{", ",");
  const texts = await fc.sample(fc.string({ unit }), { seed: 1, numRuns: 30 });
  const run = await installation.run("batch", { texts }, "2025-03-04T00:00Z");
  const results = await installation.results(run);
  for (const [index, text] of texts.entries()) {
    expect(results[`hear_${index}`]).toEqual([text, "2025-03-04"]);
    expect(await installation.log(run, `say_${index}`)).toEqual([text]);
  }
});

test("each triggerRun() makes a run, but for those that an earlier try has made", async () => {
  await installation.run("caller");
  const customers = "select conf ->> 'customer' from millrace.dag_runs where dag_id = 'called' order by 1";
  expect(await installation.column(customers)).toEqual(["a", "b", "b", "c", "keyed 1"]);
});

test("a large value is not sent with a claim, however well it compresses", async () => {
  const run = await installation.run("inputs");
  expect((await installation.results(run)).reader).toEqual([20_000, 2_000_000]);
  expect(
    await installation.rows(`
      select json_object_keys(millrace_engine.small_inputs(ti.run_key, t.version_key, t.input_keys, t.scope_key, -1)) as sent
      from set_config('search_path', 'millrace_engine', true), millrace_engine.task_instances ti
      join millrace_engine.tasks t using (version_key, task_key) where cardinality(t.input_keys) = 2`),
  ).toEqual([{ sent: "of_20000" }]);
});

test("an exit, a lack of memory or an uncaught error ends that attempt alone", async () => {
  const run = await installation.trigger("endings");
  await eventually(async () =>
    expect(await installation.errors(run)).toEqual({
      exit: "The task's process exited with code 0 before the task had ended",
      memory: expect.stringContaining("lack of memory"),
      rejection: "Error: nobody awaited this",
      timer: "Error: from a timer",
      channel: expect.stringContaining("The task's process was killed"),
    }),
  );
  traces.open("endings");
  await installation.reaches(run, { bystander: "success" });
  expect((await installation.log(run, "exit"))[0]).toBe("last words");
});

test("executionTimeout signals the task, and then kills all its processes", async () => {
  const run = await installation.run("timeouts");
  const reason = "The task ran past its executionTimeout of 3 s";
  expect(await installation.errors(run)).toEqual({ spin: reason, bash: reason, polite: reason });
  expect(await installation.log(run, "polite")).toEqual(["tidied", `[millrace] ${reason}`]);
  await allDie((await traces.lines("tree", 4)).map(Number));
});

describe("a warm runner", () => {
  test("restores the environment and the folder, holds no secret, and is passed over for a fresh task", async () => {
    const run = await installation.run("hygiene");
    expect(await installation.errors(run)).toEqual({});
    const { before, after, fresh } = await installation.results(run);
    expect(after).toEqual({ ...before, calls: 2 });
    expect(fresh.calls).toBe(1);
    expect(fresh.pid).not.toBe(before.pid);
    for (const seen of [JSON.stringify(before.env), (await installation.log(run, "env")).join("\n")]) {
      expect(seen).toContain("KEPT");
      expect(seen).not.toMatch(/the-key|the-password|MILLRACE_DATABASE_URL/);
    }
  });

  test.for(["timer", "detached", "background", "daemon"])(
    "is retired with what a task left behind: %s",
    async (kind) => {
      const run = await installation.run(kind === "daemon" ? kind : "strays", { kind });
      expect(run.state).toBe("success");
      await allDie((await traces.lines(kind, 1)).map(Number));
    },
  );
});

test("code that can't be unpacked fails the task with the cause", async () => {
  const homeFolder = installation.path("not-a-folder");
  writeFileSync(homeFolder, "");
  await installation.startWorker({ homeFolder, queues: ["homeless"] });
  expect((await installation.errors(await installation.run("homeless"))).t).toMatch(
    /Could not unpack.*ENOTDIR/,
  );
  rmSync(homeFolder);
  expect((await installation.run("homeless")).state).toBe("success");
});

describe("a log", () => {
  test("shows while the task runs, in the order written, for each try", async () => {
    const run = await installation.trigger("talker");
    const opening = (tryNumber: number) => [`out ${tryNumber}`, "err", "child", "out again"];
    await eventually(async () => expect(await installation.log(run, "t")).toEqual(opening(1)));
    traces.open("talker");
    await installation.ended(run);
    expect((await installation.log(run, "t")).join("\n")).toContain("Error: once");
    expect(await installation.log(run, "t", 2)).toEqual([...opening(2), "unfinished"]);
  });

  test("of one line of a gigabyte stops at the cap and keeps its end", async () => {
    const run = await installation.run("flood");
    const lines = await installation.log(run, "t");
    const whole = logLimits.bytes / logLimits.lineLength;
    expect(run.state).toBe("success");
    expect(lines.findIndex((line) => line.length !== logLimits.lineLength)).toBe(whole);
    expect(lines.slice(whole).map((line) => line.replace(/^x+$/, "x"))).toEqual([
      expect.stringContaining("reached its limit"),
      `[millrace] ${2 ** 30 + 9 - logLimits.bytes - logLimits.tailBytes} bytes were left out.`,
      "x",
      "the end",
    ]);
  });
});
