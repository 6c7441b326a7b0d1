import { chmodSync, cpSync, existsSync, renameSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createProject, dagFile, writeFiles } from "./test-support/project.ts";

test("a DAG's options, tasks, edges and source can be read in the views", async () => {
  const source = `import { dag, task } from "millrace";
import { retries } from "./lib/settings.ts";
dag("orders", {
  schedule: "0 16 * * *", timezone: "Asia/Tokyo", startDate: "2021-01-01", tags: ["sales"], params: { region: "east" },
}, () => {
  const extract = task("extract", () => 1, { retries, retryDelay: { seconds: 90 }, pool: "warehouse" });
  task("load", (rows: number) => rows)(extract());
});
`;
  const project = await createProject({
    "orders.ts": source,
    "lib/settings.ts": "export const retries = 3;",
  });
  const { rows } = project.database;

  expect(await project.load()).toEqual({ dagIds: ["orders"], errors: [] });
  expect(await rows("select * from millrace.dags")).toMatchObject([
    {
      dag_id: "orders",
      is_paused: false,
      schedule: "0 16 * * *",
      timezone: "Asia/Tokyo",
      tags: ["sales"],
      filename: "orders.ts",
      params: [{ name: "region", default: "east" }],
      start_date: new Date("2020-12-31T15:00Z"),
    },
  ]);
  expect(
    await rows("select task_id, retries, retry_delay::text, pool from millrace.tasks order by position"),
  ).toEqual([
    { task_id: "extract", retries: 3, retry_delay: "00:01:30", pool: "warehouse" },
    { task_id: "load", retries: 0, retry_delay: "00:05:00", pool: "default_pool" },
  ]);
  expect(await rows("select * from millrace.task_edges")).toMatchObject([
    { upstream_task_id: "extract", downstream_task_id: "load" },
  ]);
  expect(await rows("select filename, kind, source from millrace.dag_sources order by kind")).toEqual([
    { filename: "orders.ts", kind: "dag", source },
    { filename: "lib/settings.ts", kind: "import", source: "export const retries = 3;" },
  ]);
  expect(await rows("select dag_version, line from millrace.dag_versions")).toEqual([
    { dag_version: 1, line: 3 },
  ]);
});

test("the same code makes no new version, with a BOM and CRLF or from another folder", async () => {
  const name = "売上 (日次)/注文 #1 100%.ts";
  const project = await createProject({ [name]: dagFile("売上 日次") });
  await project.load();
  project.write({ [name]: `\uFEFF${dagFile("売上 日次").replaceAll("\n", "\r\n")}` });
  await project.load();
  cpSync(project.dagsFolder, path.join(project.folder, "elsewhere/copy"), { recursive: true });

  expect(await project.load({ dagsFolder: path.join(project.folder, "elsewhere/copy") })).toEqual({
    dagIds: ["売上 日次"],
    errors: [],
  });
  expect(await project.versions()).toEqual({ "売上 日次": 1 });
});

test("only the files that use an edited helper or data file are evaluated again", async () => {
  const project = await createProject();
  project.write({
    "helper.ts": "export const owner = 'ops';",
    "data/a.csv": "1",
    "importer.ts": dagFile(
      "importer",
      "{ owner }",
      `import { owner } from "./helper"; ${project.note('"importer"')}`,
    ),
    "reader.ts": dagFile("reader", '{ files: ["data/*.csv"] }', project.note('"reader"')),
    "bystander.ts": dagFile("bystander", "{}", project.note('"bystander"')),
  });
  const evaluatedAfter = async (change: () => void) => {
    change();
    expect((await project.load()).errors).toEqual([]);
    return project.takeNotes();
  };

  expect(await evaluatedAfter(() => undefined)).toEqual(["bystander", "importer", "reader"]);
  expect(await evaluatedAfter(() => undefined)).toEqual([]);
  expect(await evaluatedAfter(() => project.write({ "helper.ts": "export const owner = 'bi';" }))).toEqual([
    "importer",
  ]);
  expect(await evaluatedAfter(() => project.write({ "data/a.csv": "2" }))).toEqual(["reader"]);
  expect(await evaluatedAfter(() => project.write({ "data/b.csv": "3" }))).toEqual(["reader"]);
  expect(await evaluatedAfter(() => chmodSync(project.path("data/b.csv"), 0o755))).toEqual(["reader"]);
  expect(await project.versions()).toEqual({ importer: 2, reader: 4, bystander: 1 });
});

test("tests, dotfiles, packages, ignored files and plain scripts are never run", async () => {
  const project = await createProject();
  const trap = dagFile("trap", "{}", project.note('"ran"'));
  project.write({
    ".millraceignore": "\uFEFFdrafts/\r\nold_*.ts\r\n!old_faithful.ts\r\n",
    "team/.millraceignore": "/local.ts",
    ...Object.fromEntries(
      [
        "a.test.ts",
        "b.spec.js",
        ".hidden.ts",
        ".git/c.ts",
        "node_modules/d/index.js",
        "drafts/e.ts",
        "team/old_f.ts",
        "team/local.ts",
      ].map((name) => [name, trap]),
    ),
    "scripts/job.js": `import "node:fs"; ${project.note('"script"')}`,
    "old_faithful.ts": dagFile("faithful"),
    "local.ts": dagFile("local"),
  });
  symlinkSync(project.dagsFolder, project.path("team/loop"));

  expect(await project.load()).toEqual({ dagIds: ["faithful", "local"], errors: [] });
  expect(project.takeNotes()).toEqual([]);
});

test("a DAG belongs to the file that calls a factory, and not to one that merely imports its file", async () => {
  const project = await createProject({
    "factory.ts": `import { dag, task } from "millrace";
      export const make = (id: string) => dag(id, {}, () => { task("t", () => 1)(); });`,
    "producer.ts": 'import { make } from "./factory.ts"; make("producer"); export const name = "consumer";',
    "consumer.ts": 'import { make } from "./factory.ts"; import { name } from "./producer.ts"; make(name);',
  });

  expect((await project.load()).errors).toEqual([]);
  expect(await project.database.rows("select dag_id, filename from millrace.dags order by 1")).toEqual([
    { dag_id: "consumer", filename: "consumer.ts" },
    { dag_id: "producer", filename: "producer.ts" },
  ]);
});

test("a second file with a DAG's id gets the error, and the DAG once the first lets go", async () => {
  const project = await createProject({ "z.ts": dagFile("shared") });
  await project.load();
  project.write({ "a.ts": `${dagFile("shared")}dag("other", {}, () => { task("t", () => 1)(); });` });

  expect(await project.load()).toEqual({
    dagIds: ["other", "shared"],
    errors: [{ filename: "a.ts", line: 2, message: expect.stringContaining('"shared" is taken by z.ts') }],
  });
  project.remove("z.ts");
  expect(await project.load()).toEqual({ dagIds: ["other", "shared"], errors: [] });
  expect(await project.versions()).toEqual({ shared: 2, other: 1 });
});

test("DAGs that move or swap between files are never removed in between", async () => {
  const project = await createProject({ "a.ts": dagFile("x"), "b.ts": dagFile("y"), "c.ts": dagFile("z") });
  await project.load();
  await project.database.rows("alter table millrace_engine.dags add check (not is_removed)");
  project.write({ "a.ts": dagFile("y"), "b.ts": dagFile("x") });
  renameSync(project.path("c.ts"), project.path("d.ts"));

  expect((await project.load()).errors).toEqual([]);
  expect(await project.database.column("select filename from millrace.dags order by dag_id")).toEqual([
    "b.ts",
    "a.ts",
    "d.ts",
  ]);
});

test("a file deleted between two starts removes its DAG, which comes back as it was", async () => {
  const project = await createProject({ "a.ts": dagFile("a") });
  await project.load({ pauseNewDags: true });
  project.remove("a.ts");
  await project.load();
  expect(await project.versions()).toEqual({});

  project.write({ "a.ts": dagFile("a") });
  await project.load();
  expect(await project.database.rows("select dag_version, is_paused, is_removed from millrace.dags")).toEqual(
    [{ dag_version: 1, is_paused: true, is_removed: false }],
  );
});

test("a DAG that was deleted from the database is loaded again, and its unused code is freed", async () => {
  const project = await createProject({ "a.ts": dagFile("a"), "b.ts": dagFile("b") });
  await project.load();
  await project.database.rows("delete from millrace_engine.dags");
  await project.database.advanceClock("2 days");
  project.remove("b.ts");

  expect((await project.load()).dagIds).toEqual(["a"]);
  expect(await project.database.column("select filename from millrace_engine.bundles")).toEqual(["a.ts"]);
  expect(existsSync((await project.unpack("a")).codeFile)).toBe(true);
});

test("a scheduler with an older checkout does not undo a newer one's work", async () => {
  const project = await createProject({ "a.ts": dagFile("a") });
  const newer = path.join(project.folder, "newer");
  writeFiles(newer, { "a.ts": dagFile("a", '{ tags: ["new"] }'), "b.ts": dagFile("b") });
  for (const dagsFolder of [project.dagsFolder, newer, project.dagsFolder, newer])
    await project.load({ dagsFolder });

  expect(await project.versions()).toEqual({ a: 2, b: 1 });
});

test("a container deployed under a new host name notices deletions, and a rollback undoes them", async () => {
  const project = await createProject({ "a.ts": dagFile("a"), "b.ts": dagFile("b") });
  await project.load({ host: "first" });
  project.remove("b.ts");
  await project.load({ host: "second" });
  expect(await project.versions()).toEqual({ a: 1 });

  project.write({ "b.ts": dagFile("b") });
  await project.load({ host: "first" });
  expect(await project.versions()).toEqual({ a: 1 });
  await project.load({ host: "third" });
  expect(await project.versions()).toEqual({ a: 1, b: 1 });
});

test("a project that has moved notices what was deleted on the way", async () => {
  const project = await createProject({ "a.ts": dagFile("a"), "b.ts": dagFile("b") });
  await project.load();
  project.remove("b.ts");
  renameSync(project.dagsFolder, `${project.dagsFolder}-moved`);
  await project.load({ dagsFolder: `${project.dagsFolder}-moved` });

  expect(await project.versions()).toEqual({ a: 1 });
});
