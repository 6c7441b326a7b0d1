import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import path from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { task, variable, zip } from "../../index.ts";
import { attempt, demo } from "../../sdk/test-support/stand-in.ts";
import { bash } from "./index.ts";
import { trackLastLine } from "./last-line.ts";

const folder = mkdtempSync(path.join(tmpdir(), "millrace-bash-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (command: string, options = {}, setting = {}) =>
  attempt(
    demo(() => bash("t", { command, ...options })),
    "t",
    setting,
  );
const isAlive = (pid: string) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim());

test("both streams are logged, and the last line of standard output is the XCom", async () => {
  const { value, log } = await run("echo one; echo 二 > /dev/stdout; echo late > /dev/stderr; cat");
  expect(value).toBe("二");
  expect(log.split("\n").sort()).toEqual(["", "late", "one", "二"]);
});

test("exit codes fail or skip the task", async () => {
  expect(await run("exit 3")).toMatchObject({
    error: "The command failed with exit code 3.",
    mayRetry: true,
  });
  expect((await run("exit 99")).state).toBe("skipped");
  expect((await run("exit 4", { skipOnExitCode: [4] })).state).toBe("skipped");
  expect((await run("exit 99", { skipOnExitCode: [] })).state).toBe("failed");
  expect((await run("kill -9 $$")).error).toContain("SIGKILL");
  expect((await run("true\nno_such_program")).log).toContain("line 2: no_such_program");
});

test("env replaces the environment, apart from PATH, the runner's mark and the run's names", async () => {
  vi.stubEnv("OUTER", "outer").stubEnv("MILLRACE_RUNNER", "mark");
  onTestFinished(() => void vi.unstubAllEnvs());
  const command = 'echo "$OUTER|$A|$MILLRACE_RUNNER|$PATH|$AIRFLOW_CTX_LOGICAL_DATE $AIRFLOW_CTX_DAG_RUN_ID"';
  const rest = (paths = process.env.PATH) => `mark|${paths}|2021-02-27T20:00:00+00:00 nightly`;
  expect((await run(command)).value).toBe(`outer||${rest()}`);
  expect((await run(command, { env: { A: [1], MILLRACE_RUNNER: "x" } })).value).toBe(`|[1]|${rest()}`);
  expect((await run(command, { env: { A: "{{ ds }}", PATH: "/none" }, appendEnv: true })).value).toBe(
    `outer|2021-02-27|${rest("/none")}`,
  );
});

test("values stay text, whether they come by env, by template or as a mapped item", async () => {
  const text = `"; touch x; echo "$(touch x)' {{ ds }}`;
  const definition = demo(() => {
    const a = task("a", () => text)();
    bash.map("t", zip([text], [{ n: 1 }]), ([name, size]) => ({
      command: `echo "$A|$V|"${name}'|${name}|${size.n}'`,
      env: { A: a, V: variable("v") },
      cwd: folder,
    }));
  });
  const { value } = await attempt(definition, "t", {
    item: [text, { n: 1 }],
    inputs: { a: text },
    answers: { variable: () => ({ value: text }) },
  });
  expect(value).toBe([text, text, text, text, 1].join("|"));
  expect(existsSync(path.join(folder, "x"))).toBe(false);
});

test("a script file is a template, however it was saved", async () => {
  writeFileSync(path.join(folder, "job.sh"), "\uFEFF#!/bin/bash\r\nday={{ ds }}\r\necho $day.\r\n");
  const before = process.cwd();
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  expect(await run("job.sh")).toMatchObject({
    value: "2021-02-27.",
    rendered: { command: expect.stringContaining("day=2021-02-27\n") },
  });
  expect((await run("echo job.sh")).value).toBe("job.sh");
  expect((await run("gone.sh")).error).toContain("The script gone.sh can't be read");
});

test("a command may be longer than the system's limit for arguments, and an env value that is too long is named", async () => {
  expect((await run(`printf %s ${"x".repeat(3_000_000)} | wc -c`)).value.trim()).toBe("3000000");
  expect((await run("true", { env: { BIG: "x".repeat(3_000_000) } })).error).toContain("BIG");
});

test("a bad cwd is named", async () => {
  expect((await run("true", { cwd: path.join(folder, "gone") })).error).toMatch(/gone" doesn't exist/);
  expect((await run("true", { cwd: import.meta.filename })).error).toContain("is not a folder");
});

test("what a command leaves running is killed, after helpers have passed on its output", async () => {
  const { value } = await run("exec > >(cat); sleep 600 & echo $!");
  expect(value).toMatch(/^\d+$/);
  await expect.poll(() => isAlive(value)).toBe(false);
});

test("a process that got away can't write to the next command's log", async () => {
  const [go, gone] = [path.join(folder, "go"), path.join(folder, "wrote")];
  const runaway = `trap '' PIPE; until [ -e ${go} ]; do sleep 0.01; done; echo stale; echo stale >&2; : > ${gone}`;
  await run(`set -m; (${runaway}) &`);
  expect((await run(`: > ${go}; until [ -e ${gone} ]; do sleep 0.01; done; echo own`)).log).toBe("own\n");
});

test("an abort kills the whole group, even if it ignores SIGTERM", async () => {
  const controller = new AbortController();
  let pid = "";
  function onLog(text: string) {
    pid ||= text.trim();
    if (pid) controller.abort(new Error("timed out"));
  }
  const { error } = await run(
    "trap '' TERM; sleep 600 & echo $!; wait",
    {},
    { signal: controller.signal, onLog },
  );
  expect(error).toBe("timed out");
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test("an endless line is passed on whole, and is not kept", async () => {
  let length = 0;
  const onLog = (text: string) => (length += text.startsWith("x") ? text.length : 0);
  expect(await run("head -c 20000000 /dev/zero | tr '\\0' x", {}, { onLog })).toMatchObject({
    state: "success",
    value: undefined,
  });
  expect(length).toBe(20_000_000);
});

test("the last line is the same however the output is cut", async () => {
  const pieces = fc.array(fc.string({ unit: fc.constantFrom("a", "é", "\n", " ") }));
  await fc.assert(
    fc.property(pieces, fc.integer({ min: 1, max: 5 }), (texts, size) => {
      const [whole, lastLine] = [Buffer.from(texts.join("")), trackLastLine()];
      for (let at = 0; at < whole.length; at += size) lastLine.add(whole.subarray(at, at + size));
      expect(lastLine.read()).toBe(texts.join("").replace(/\n$/, "").split("\n").at(-1)!.trimEnd());
    }),
    { seed: 3, numRuns: 300 },
  );
});
