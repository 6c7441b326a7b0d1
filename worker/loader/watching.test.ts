import { spawn } from "node:child_process";
import { readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { eventually } from "../../db/test-support/database.ts";
import { runOnce } from "../../db/test-support/server.ts";
import { createProject, dagFile, writeFiles } from "./test-support/project.ts";

type Project = Awaited<ReturnType<typeof createProject>>;

const edited = (dagId: string) => dagFile(dagId, '{ tags: ["edited"] }');

function versionsBecome(project: Project, versions: object) {
  return eventually(async () => expect(await project.versions()).toEqual(versions));
}

function logs(project: Project, text: string) {
  return eventually(() => expect(project.logged.join("\n")).toContain(text));
}

function loopingPid(project: Project) {
  return eventually(() => {
    const [pid] = project.takeNotes();
    expect(pid).toBeDefined();
    return Number(pid);
  });
}

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // In a container nobody may collect an orphan.
    return process.platform !== "linux" || !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}

test("new, edited, atomically saved and deleted files take effect", async () => {
  const project = await createProject({ "a.ts": dagFile("a"), "b.ts": dagFile("b"), "c.ts": dagFile("c") });
  await project.start();
  expect(await project.versions()).toEqual({ a: 1, b: 1, c: 1 });

  project.write({ "a.ts": edited("a"), "b.ts.tmp": edited("b"), "new/d.ts": dagFile("d") });
  renameSync(project.path("b.ts"), project.path("b.ts~"));
  renameSync(project.path("b.ts.tmp"), project.path("b.ts"));
  project.remove("c.ts");
  await versionsBecome(project, { a: 2, b: 2, d: 1 });
});

test("errors heal when an import appears, or another file lets go of an id", async () => {
  const project = await createProject({
    "a.ts": dagFile("a"),
    "b.ts": dagFile("a"),
    "c.ts": dagFile("c", "{}", 'import "./later.ts";'),
  });
  await project.start();
  expect(await project.errors()).toMatchObject([{ filename: "b.ts" }, { filename: "c.ts" }]);

  project.write({ "a.ts": dagFile("renamed"), "later.ts": "" });
  await versionsBecome(project, { a: 2, renamed: 1, c: 1 });
  expect(await project.errors()).toEqual([]);
});

test("a link to the folder that is swapped is followed, and a folder that vanishes changes nothing", async () => {
  const project = await createProject();
  const link = path.join(project.folder, "current");
  const deploy = (revision: string, files: Record<string, string>) => {
    writeFiles(path.join(project.folder, revision, "dags"), files);
    symlinkSync(revision, `${link}.tmp`);
    renameSync(`${link}.tmp`, link);
  };
  deploy("one", { "a.ts": dagFile("a"), "b.ts": dagFile("b") });
  await project.start({ dagsFolder: path.join(link, "dags") });
  deploy("two", { "a.ts": edited("a"), "b.ts": dagFile("b") });
  rmSync(path.join(project.folder, "one"), { recursive: true });
  await versionsBecome(project, { a: 2, b: 1 });

  rmSync(path.join(project.folder, "two"), { recursive: true });
  await logs(project, "can't be read");
  expect(await project.versions()).toEqual({ a: 2, b: 1 });

  deploy("three", { "a.ts": edited("a") });
  await versionsBecome(project, { a: 2 });
});

test("a linked subfolder that has gone keeps its DAGs, and files that import from it can still be edited", async () => {
  const project = await createProject({ "b.ts": dagFile("b", "{}", 'import "./team/helper.ts";') });
  writeFiles(path.join(project.folder, "mount"), { "a.ts": dagFile("a"), "helper.ts": "" });
  symlinkSync("../mount", project.path("team"));
  await project.load();
  rmSync(path.join(project.folder, "mount"), { recursive: true });
  expect((await project.load()).errors).toEqual([]);

  project.write({ "b.ts": dagFile("b") });
  await project.load();
  expect(await project.versions()).toEqual({ a: 1, b: 2 });
});

test("a file that loops holds up neither other files nor its own mending, and ends with the loader", async () => {
  const project = await createProject({ "a.ts": dagFile("a") });
  const loop = dagFile("loop", "{}", `${project.note("process.pid")} for (;;);`);
  const loader = await project.start({ loadTimeoutSeconds: 3600 });
  project.write({ "loop.ts": loop, "a.ts": edited("a") });
  const first = await loopingPid(project);
  await versionsBecome(project, { a: 2 });

  project.write({ "loop.ts": dagFile("loop") });
  await versionsBecome(project, { a: 2, loop: 1 });
  expect(isRunning(first)).toBe(false);

  project.write({ "loop.ts": loop });
  const second = await loopingPid(project);
  await loader.stop();
  expect(isRunning(second)).toBe(false);
});

test("a file that loops does not outlive a scheduler that is killed", async () => {
  const project = await createProject();
  project.write({ "loop.ts": dagFile("loop", "{}", `${project.note("process.pid")} for (;;);`) });
  const script = `
    const { loadOnce } = await import(${JSON.stringify(new URL("loader.ts", import.meta.url))});
    const { connect } = await import(${JSON.stringify(new URL("../../db/client/connect.ts", import.meta.url))});
    const [url, dagsFolder, projectFolder] = process.argv.slice(1);
    await loadOnce({ db: connect(url, "test"), log: console, dagsFolder, projectFolder, loadTimeoutSeconds: 60, pauseNewDags: false });`;
  const scheduler = spawn(
    process.execPath,
    ["--input-type=module", "-e", script, project.database.url, project.dagsFolder, project.folder],
    { stdio: "inherit", env: { ...process.env, TMPDIR: project.folder } },
  );
  onTestFinished(() => void scheduler.kill("SIGKILL"));
  const pid = await loopingPid(project);
  scheduler.kill("SIGKILL");

  await eventually(() => expect(isRunning(pid)).toBe(false));
});

test("an open transaction on one DAG delays only that file", async () => {
  const project = await createProject({ "a.ts": dagFile("a"), "b.ts": dagFile("b") });
  await project.start();
  const session = await project.database.session();
  await session.query("begin; update millrace_engine.dags set is_paused = true where dag_id = 'a'");
  project.write({ "a.ts": edited("a"), "b.ts": edited("b") });
  await versionsBecome(project, { a: 1, b: 2 });
  await logs(project, "lock timeout");

  await session.query("rollback");
  await versionsBecome(project, { a: 2, b: 2 });
});

test("an edit during a database outage is published after it", async () => {
  const project = await createProject({ "a.ts": dagFile("a") });
  await project.start();
  const name = await project.database.value("select current_database()");
  const administer = (text: string) => runOnce(inject("serverUrl"), text);
  await administer(`alter database ${name} allow_connections false`);
  await administer(`select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`);
  project.write({ "a.ts": edited("a") });
  await logs(project, "not currently accepting connections");

  await administer(`alter database ${name} allow_connections true`);
  await versionsBecome(project, { a: 2 });
});
