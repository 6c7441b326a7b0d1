import { existsSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { eventually, useInstallation } from "../../test-support/installation.ts";
import { commandLineMarkup, splitWords } from "./containers/command-line.ts";
import { Engine } from "./test-support/engine.ts";

const HOSTILE = `"; touch x; echo " $(touch x) ' or 1=1 --`;
const millrace = useInstallation();
const engine = new Engine();
const containersOf = (taskId: string) =>
  engine.containers.filter(({ config }) => config.Labels.task === taskId);

beforeAll(async () => {
  await engine.listen(millrace.path("engine.sock"));
  const login = (password: string) =>
    JSON.stringify({ conn_type: "docker", host: "registry.test", login: "me", password });
  process.env.MILLRACE_CONN_REGISTRY = login("right-password");
  process.env.MILLRACE_CONN_STALE = login("wrong-password");
  await millrace.define(`
    import { docker } from "millrace/docker";
    const run = (id, options) => docker(id, {
      dockerUrl: "unix://${millrace.path("engine.sock")}", image: "local", command: "true", labels: { task: id },
      workingDir: "${millrace.projectFolder}", ...options });
    const sh = (script) => ["sh", "-c", script];
    const again = { retries: 1, retryDelay: { seconds: 0 } };
    const until = (file) => "until [ -e " + file + " ]; do sleep 0.05; done";
    dag("plain", {}, () => {
      run("last_line", { image: "fresh:1.0", command: sh("echo one; echo {{ ds }}; echo; echo warning >&2"),
        memLimit: "1.5g", mounts: [{ type: "bind", source: "/a", target: "/b", readOnly: true }], portBindings: { 80: 8000 } });
      run("all_lines", { command: "printf 'a b\\\\nc'", xcomAll: true, autoRemove: "never" });
      run("skips", { command: sh("exit 9"), skipOnExitCode: [9] });
      run("in_text", { command: \`printf %s|%s|%s {{ params.v }} "{{ params.v }}" 'x{{ params.v }}'\` });
      run("in_environment", { command: sh('echo "$V"'), environment: { V: "{{ params.v }}" } });
      run("private", { image: "registry.test/app", dockerConnId: "registry", command: sh("echo $T"), privateEnvironment: { T: "hush-hush" } });
      run("elsewhere", { image: "other.test/app", dockerConnId: "registry" });
    });
    dag("failing", {}, () => {
      run("exits", { command: sh("exit 3"), autoRemove: "success" });
      run("in_script", { entrypoint: "sh -c", command: ["echo {{ params.v }}"] });
      run("no_program", { command: "no-such-program" });
      for (const image of ["missing", "busy", "broken"]) run(image, { image });
      run("wrong_login", { image: "registry.test/other", dockerConnId: "stale" });
      run("down", { dockerUrl: "unix://${millrace.path("nothing.sock")}" });
    });
    dag("killed", {}, () => { run("killed", { command: sh("trap ': > stopped; exit 0' TERM; echo up; " + until("never")) }); });
    dag("retried", {}, () => {
      run("reattaches", { command: sh("echo up; " + until("go") + "; echo done"), ...again });
      run("replaces", { command: sh("[ -e once ] && exit; : > once; exit 1"), containerName: "fixed", autoRemove: "never", ...again });
    });
  `);
});
afterAll(() => engine.close());

describe.concurrent("docker", () => {
  test("pulls, runs and removes a container, and takes its output and exit code", async () => {
    const run = await millrace.run("plain", { v: HOSTILE }, "2024-03-01");
    expect(await millrace.errors(run)).toEqual({});
    expect(await millrace.results(run)).toMatchObject({
      last_line: "2024-03-01",
      all_lines: ["a b", "c"],
      in_text: `${HOSTILE}|${HOSTILE}|x${HOSTILE}`,
      in_environment: HOSTILE,
    });
    expect(existsSync(millrace.path("x"))).toBe(false);
    expect(await millrace.states(run)).toMatchObject({ skips: "skipped" });
    expect(await millrace.log(run, "last_line")).toEqual(
      expect.arrayContaining(["Status: Downloaded newer image for fresh:1.0", "one", "warning"]),
    );
    expect(containersOf("last_line")).toMatchObject([{ isRemoved: true }]);
    expect(containersOf("last_line")[0]!.config.HostConfig).toMatchObject({
      Memory: 1.5 * 2 ** 30,
      Mounts: [{ Type: "bind", Source: "/a", Target: "/b", ReadOnly: true }],
      PortBindings: { "80/tcp": [{ HostPort: "8000" }] },
    });
    expect(containersOf("all_lines")).toMatchObject([{ isRemoved: false }]);

    expect((await millrace.log(run, "private")).at(-1)).toBe("***");
    expect(JSON.stringify([engine.urls, await millrace.results(run)])).not.toMatch(/hush|right-password/);
    expect(engine.pulls).toContainEqual({ image: "other.test/app:latest", auth: undefined });
    expect(engine.pulls.map(({ image }) => image)).not.toContain("local:latest");
  });

  test("names the cause of each failure", async () => {
    const run = await millrace.run("failing", { v: HOSTILE });
    expect(await millrace.errors(run)).toEqual({
      exits: "The container exited with code 3.",
      in_script: expect.stringContaining("Pass it with environment: { NAME:"),
      no_program: expect.stringContaining("executable file not found"),
      missing: expect.stringMatching(/Could not pull missing.*does not exist/),
      busy: expect.stringContaining("pull rate limit"),
      broken: expect.stringContaining("no space left"),
      wrong_login: expect.stringMatching(/connection "stale".*incorrect username or password/),
      down: expect.stringMatching(/nothing\.sock.*ENOENT/),
    });
    expect(containersOf("exits")).toMatchObject([{ isRemoved: false }]);
    expect(containersOf("no_program")).toMatchObject([{ isRemoved: true }]);
  });

  test("a killed task stops its container, whose log was streamed meanwhile", async () => {
    const run = await millrace.trigger("killed");
    await eventually(async () => expect(await millrace.log(run, "killed")).toContain("up"));
    await millrace.rows("select millrace.cancel_run($1, $2)", [run.dagId, run.runId]);
    await eventually(() =>
      expect(containersOf("killed")).toMatchObject([{ status: "exited", isRemoved: true }]),
    );
    expect(existsSync(millrace.path("stopped"))).toBe(true);
  });

  test("a retry goes on with a container that runs, and replaces one that failed", async () => {
    const run = await millrace.trigger("retried");
    await eventually(() => expect(engine.cutLogs(containersOf("reattaches")[0]!)).toBe(true));
    await eventually(async () => expect(await millrace.log(run, "reattaches", 2)).toContain("up"));
    writeFileSync(millrace.path("go"), "");
    expect(await millrace.ended(run)).toBe("success");
    expect(await millrace.results(run)).toEqual({ reattaches: "done" });
    expect(containersOf("reattaches")).toHaveLength(1);
    expect(containersOf("replaces")).toMatchObject([{ isRemoved: true }, { isRemoved: false, exitCode: 0 }]);
  });
});

describe("a value in a command", () => {
  const { write } = commandLineMarkup({ programOption: "entrypoint", environmentOption: "environment" });
  const around = (before: string, value: string, after = "") => [
    { text: before, isCode: true },
    { text: value, isCode: false },
    { text: after, isCode: true },
  ];

  test("is exactly its text, however it is quoted", async () => {
    const value = fc.string({ unit: fc.constantFrom(..."a '\"\\$\n;") });
    await fc.assert(
      fc.property(value, fc.constantFrom("", "'", '"'), (text, quote) => {
        const command = write(around(`echo ${quote}`, text, `${quote} end`), ["command"], {});
        expect(splitWords(command)).toEqual(["echo", text, "end"]);
      }),
      { seed: 6 },
    );
  });

  test.each([
    ["bash", "-euo", "pipefail", "-c"],
    ["/bin/sh", "-lc"],
    ["python3", "-c"],
    ["psql", "-h", "db", "-c"],
    ["-c"],
  ])("goes into the script after %s only as a plain argument", (...command) => {
    const script = (before: string, value: string) =>
      write(around(before, value), ["command", command.length], { command });
    expect(script("load ", "2024-03-01")).toBe("load 2024-03-01");
    expect(() => script("load ", "a; b")).toThrow("can't be kept as text");
    expect(() => script("true && ", "reboot")).toThrow("can't be kept as text");
  });

  test("is free as an argument after the script, or after another program's -c", () => {
    for (const command of [
      ["sh", "-c", 'echo "$0"'],
      ["python", "job.py", "-c"],
    ])
      expect(write(around("", "a; b"), ["command", 3], { command })).toBe("a; b");
  });
});
