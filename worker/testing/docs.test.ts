// Every ```ts block of the manual is type-checked. One that defines DAGs is loaded and run, and one that tests is run here.
import { execFile } from "node:child_process";
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { eventually } from "../../db/test-support/database.ts";
import { loadDags } from "./index.ts";

const root = join(import.meta.dirname, "../..");
const project = mkdtempSync(join(tmpdir(), "millrace-docs-"));
afterAll(() => rmSync(project, { recursive: true }));

function blocksOf(page: string, language: string) {
  const text = readFileSync(join(root, page), "utf8");
  return [...text.matchAll(new RegExp(`^( *)\`\`\`${language}\\n([^]*?)^\\1\`\`\``, "gm"))].map((match) => ({
    name: `${page.replaceAll("/", "-")}-${text.slice(0, match.index).split("\n").length}`,
    code: match[2]!,
  }));
}

function write(name: string, text: string) {
  mkdirSync(dirname(join(project, name)), { recursive: true });
  writeFileSync(join(project, name), text);
  return join(project, name);
}

const blocks = globSync(["README.md", "docs/**/*.md"], { cwd: root })
  .sort()
  .flatMap((page) => blocksOf(page, "ts"));
const isTest = ({ code }) => code.includes('from "vitest"');

/** Pages may use the same DAG id, so those blocks go to different folders. */
const folders: { dagIds: string[] }[] = [];
/** These are only loaded, since they need another system to run. */
const needingServices = new Set<string>();
for (const { name, code } of blocks.filter((block) => !isTest(block))) {
  const dagIds = [...code.matchAll(/\bdag\(\s*"([^"]+)"/g)].map((match) => match[1]!);
  let index = folders.findIndex((folder) => !dagIds.some((dagId) => folder.dagIds.includes(dagId)));
  if (index < 0) index = folders.push({ dagIds: [] }) - 1;
  folders[index]!.dagIds.push(...dagIds);
  if (name.startsWith("docs-integrations-"))
    for (const dagId of dagIds) needingServices.add(`${index}/${dagId}`);
  write(`dags${index}/${name}.ts`, code);
}
const testFiles = blocks.filter(isTest).map(({ name, code }) => write(`tests/${name}.ts`, code));

write("package.json", '{ "type": "module" }');
write("inbox/a.csv", "");
write(
  "tsconfig.json",
  JSON.stringify({
    extends: join(root, "tsconfig.json"),
    include: ["dags*/*.ts", "tests/*.ts"],
    exclude: [],
  }),
);
symlinkSync(join(root, "node_modules"), join(project, "node_modules"));
const typeCheck = new Promise((resolve) =>
  execFile(
    process.execPath,
    [join(root, "node_modules/typescript/bin/tsc"), "-p", project],
    (error, output) => resolve(output || error?.message || ""),
  ),
);

/** What a run needs, besides a Saturday's date, and what it gives besides success. */
const cases: Record<string, { options?: object; before?: [string, object]; gives?: object }> = {
  by_size: { gives: { states: { bulk: "success", one_by_one: "skipped", join: "success" } } },
  catalogue: {
    options: { logicalDate: undefined, assetEvents: [{ uri: "stock" }] },
    gives: { results: { rebuild: ["stock"] } },
  },
  compress: { gives: { results: { "gzip[0]": "gzip -9 Q1 report.csv" } } },
  copy_rows: { options: { conf: { mode: "full" } }, gives: { results: { copy: "full: 100 rows" } } },
  count_files: { gives: { results: { total: 22 } } },
  export_sales: { gives: { assetEvents: [expect.anything(), expect.anything()] } },
  greetings: { gives: { results: { hello: "Hello, world. It is 2021-02-27." } } },
  export_orders: {
    options: {
      variables: { bucket: "archive" },
      connections: { warehouse: "postgres://etl:p%40ss@db/shop" },
    },
    gives: { results: { announce: "etl exports to archive/db/shop, with ***" } },
  },
  inbox: {
    options: { variables: { inbox_folder: join(project, "inbox") } },
    gives: { results: { "load[0]": "a.csv" } },
  },
  nightly: { gives: { results: { "copy[1]": "users_2021-02-27", done: "2021-02-27" } } },
  per_region: { gives: { results: { report: "east: 4\nwest: 4" } } },
  reports: {
    before: ["imports", { logicalDate: "2021-02-27T06:00Z" }],
    gives: { triggeredRuns: [{ dagId: "publish", conf: { day: "2021-02-27" } }] },
  },
  publish: { options: { conf: { day: "today" } }, gives: { results: { upload: "today" } } },
  twice_daily: { gives: { results: { stamp: "2021-02-27T07:00:00+00:00" } } },
  watched: {
    gives: {
      callbacks: [{ task: "load", event: "sla_miss", log: [expect.stringContaining("load: not started")] }],
    },
  },
  weekdays: { gives: { states: { rest: "success", work: "skipped" } } },
  workday_totals: { gives: { results: { total: "2021-02-27" } } },
};

const loaded = await Promise.all(folders.map((_, index) => loadDags(join(project, `dags${index}`))));
afterAll(() => Promise.all(loaded.map((dags) => dags.close())));

test("every block loads, with the DAGs that it names", () => {
  expect(loaded.flatMap((dags) => dags.importErrors)).toEqual([]);
  for (const [index, { dagIds }] of folders.entries())
    expect(loaded[index]!.dagIds).toEqual(expect.arrayContaining(dagIds));
  expect(loaded.flatMap((dags) => dags.dagIds)).toEqual(expect.arrayContaining(Object.keys(cases)));
});

const runnable = loaded.flatMap((dags, index) =>
  dags.dagIds.filter((dagId) => !needingServices.has(`${index}/${dagId}`)).map((dagId) => ({ dags, dagId })),
);

test.for(runnable)("the DAG $dagId runs", async ({ dags, dagId }, { signal }) => {
  const { options, before, gives } = cases[dagId] ?? {};
  if (before) await dags.run(...before);
  const run = await dags.run(dagId, {
    logicalDate: "2021-02-27T07:00Z",
    keepHistory: !!before,
    signal,
    ...options,
  });
  expect(run.errors).toEqual({});
  expect(run).toMatchObject({ state: "success", ...gives });
});

test("the SQL on the authors' pages runs", async () => {
  const dags = loaded.find(({ dagIds }) => dagIds.includes("daily_report"))!;
  await dags.query("create table orders (id integer); create table incoming_orders (id integer)");
  // The first backfill's 200 runs are planned, and left waiting.
  await dags.query("select millrace.pause_dag('daily_report')");
  for (const page of ["assets", "backfills", "loading", "scheduling"]) {
    for (const { code } of blocksOf(`docs/${page}.md`, "sql")) await dags.query(code);
  }
  await eventually(async () =>
    expect(await dags.query("select total from millrace.backfills order by backfill_id")).toEqual([
      { total: 200 },
      { total: 31 },
    ]),
  );
  expect(await dags.query("select extra from millrace.asset_events where source_dag_id is null")).toEqual([
    { extra: { rows: 120 } },
  ]);
});

describe.each(testFiles.map((file) => [basename(file), file]))("the tests in %s", async (_, file) => {
  await import(file);
});

test("every block type-checks", async () => {
  expect(await typeCheck).toBe("");
});
