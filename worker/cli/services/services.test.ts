import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { findLiveProcess, signalProcess } from "../../../db/client/cluster/processes.ts";
import { eventually, useInstallation } from "../../test-support/installation.ts";
import { millraceIn } from "../test-support/millrace.ts";

const GATED = `dag("gated", {}, () => {
  bash("wait", { command: "echo waiting; until [ -e {{ params.gate }} ]; do sleep 0.05; done", queue: "a" });
});`;

/** The process and all below it. */
function family(pid: number): number[] {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" });
  const pairs = table
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const below = (parent) => [
    parent,
    ...pairs.filter((pair) => pair[1] === parent).flatMap(([child]) => below(child)),
  ];
  return below(pid);
}

const allEnd = (pids: number[]) => eventually(() => expect(pids.filter(findLiveProcess)).toEqual([]));

describe("on the local cluster", () => {
  const projectFolder = realpathSync(mkdtempSync(join(tmpdir(), "millrace-standalone-")));
  const inProject = (name) => join(projectFolder, name);
  const { start, ok, fails } = millraceIn({ projectFolder });
  const sql = async (text) => (await ok(["db", "shell", "-Atc", text])).trim();
  const serverPid = () => parseInt(readFileSync(inProject(".millrace/postgres/data/postmaster.pid"), "utf8"));
  const started = [];

  mkdirSync(inProject("dags"));
  writeFileSync(inProject("dags/gated.ts"), `import { bash, dag } from "millrace";\n${GATED}`);
  writeFileSync(inProject("dags/pools.json"), '{"shared": {"slots": 2}}');

  async function standalone() {
    const running = start("standalone -p 0");
    started.push(running);
    await running.prints("is ready");
    return running;
  }

  async function startTask(runId) {
    await ok(["dags", "trigger", "gated", "-r", runId, "-c", JSON.stringify({ gate: inProject(runId) })]);
    const log = start(`tasks logs gated wait ${runId} -f`);
    await log.prints("waiting");
    log.child.kill();
  }

  afterAll(async () => {
    for (const { child } of started) child.kill("SIGINT");
    await Promise.all(started.map(({ ended }) => ended));
    rmSync(projectFolder, { recursive: true });
  });

  test("before the first start, a command says what to run", async () => {
    expect(await fails("dags list")).toContain("Run `millrace standalone`");
    expect(existsSync(inProject(".millrace"))).toBe(false);
  });

  test("standalone makes its pools, turns a second one away, and leaves nothing after Ctrl-C", async () => {
    const running = await standalone();
    expect(await sql("select slots from millrace.pools where name = 'shared'")).toBe("2");
    expect(await fails("standalone -p 0")).toContain(`already running on ${inProject(".millrace")}`);
    await startTask("interrupted");
    const processes = family(running.child.pid);
    expect(processes).toContain(serverPid());

    running.pressCtrlC();
    await running.prints("Ctrl-C again");
    running.pressCtrlC();
    expect((await running.ended).code).toBe(0);
    await allEnd(processes);
  });

  test("while it is stopped, commands take turns to start the cluster, and those that would wait refuse", async () => {
    await Promise.all([ok("pools set shared 5"), ok("variables set a 1"), ok("variables set b 2")]);
    expect(await sql("select count(*) from millrace.variables")).toBe("2");
    expect(await fails("dags trigger gated --wait")).toContain("Run `millrace standalone`");
    expect(serverPid).toThrow("ENOENT");
  });

  test("standalone starts again after kill -9, keeps a pool's size, and on SIGTERM lets tasks end", async () => {
    const killed = await standalone();
    const server = family(serverPid());
    const others = family(killed.child.pid).filter((pid) => !server.includes(pid));
    killed.child.kill("SIGKILL");
    await allEnd(others);

    const running = await standalone();
    await startTask("drained");
    const processes = [...family(running.child.pid), serverPid()];
    running.child.kill("SIGTERM");
    await running.prints("once running tasks have ended");
    writeFileSync(inProject("drained"), "");
    expect((await running.ended).code).toBe(0);
    await allEnd(processes);
    expect(
      await sql(
        "select state, slots from millrace.dag_runs, millrace.pools where run_id = 'drained' and name = 'shared'",
      ),
    ).toBe("success|5");
  });
});

describe("on a server of the user's", () => {
  const site = useInstallation({ scheduler: false, worker: false });
  const { ok, fails } = millraceIn(site);
  const pidFiles = () =>
    [site.path(".millrace/scheduler.pid"), site.path("run/worker.pid")].filter(existsSync);
  const pids = () => pidFiles().map((file) => parseInt(readFileSync(file, "utf8")));

  afterAll(() => pids().forEach((pid) => signalProcess(pid, "SIGKILL")));

  test("a scheduler and a worker run apart, in the background", async () => {
    await site.define(GATED);
    expect(await ok("db migrate")).toContain("up to date");
    await Promise.all([
      ok("scheduler -D"),
      ok("worker -D --slots 3 --queues a,b --pid run/worker.pid --log-file worker.jsonl"),
    ]);
    expect(await fails("scheduler -D")).toContain("already running");
    expect((await site.run("gated", { gate: site.projectFolder })).state).toBe("success");
    expect(await site.rows("select pid, slots, queues from millrace.workers where role = 'worker'")).toEqual([
      { pid: pids()[1], slots: 3, queues: ["a", "b"] },
    ]);
    expect(readFileSync(site.path("worker.jsonl"), "utf8")).toContain("Worker started");

    const processes = pids().flatMap(family);
    for (const pid of pids()) process.kill(pid);
    await allEnd(processes);
    expect(pidFiles()).toEqual([]);
  });
});
