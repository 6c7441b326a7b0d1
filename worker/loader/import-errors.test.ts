import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { LARGEST_FILE_BYTES } from "./inputs.ts";
import { createProject, dagFile, writeFiles } from "./test-support/project.ts";

const IMPORT = 'import { bash, dag, param, task } from "millrace";\n';

/** File name, text, what the message says, and the line. */
const FAULTS: [string, string | Buffer, RegExp, number | null][] = [
  ["syntax.ts", `${IMPORT}\nconst = 1;`, /^syntax\.ts:3: Expected identifier/, 3],
  [
    "日本 (語) 100%.ts",
    `${IMPORT}\n\nthrow new TypeError("boom");`,
    /^日本 \(語\) 100%\.ts:4: TypeError: boom$/,
    4,
  ],
  ["throws-text.ts", 'throw "text";', /threw 'text'/, null],
  ["nul.ts", `${IMPORT}throw new Error("a\\0b\\ud800");`, /a\uFFFDb\uFFFD/, 2],
  [
    "exits.ts",
    dagFile("exits", "{}", 'console.error("bye"); process.exit(3);'),
    /exited with code 3[^]*bye/,
    null,
  ],
  ["rejects.ts", dagFile("rejects", "{}", 'Promise.reject(new Error("stray"));'), /stray/, null],
  [
    "via-helper.ts",
    dagFile("h", "{}", 'import { fail } from "./lib/fail.ts"; fail();'),
    /^lib\/fail\.ts:2: no/,
    2,
  ],
  ["no-file.ts", `${IMPORT}import "./absent.ts";`, /Could not resolve "\.\/absent\.ts"/, 2],
  ["no-package.ts", `${IMPORT}import "@acme/absent/sub";`, /npm install @acme\/absent`/, 2],
  ["no-subpath.ts", `${IMPORT}import "millrace/awz";`, /no module "millrace\/awz"/, 2],
  ["no-export.ts", '\nimport { dagg } from "millrace"; dagg();', /export named 'dagg'/, 2],
  ["utf16.ts", Buffer.from(`\uFEFF${dagFile("wide")}`, "utf16le"), /Save it as UTF-8/, null],
  [
    "twice.ts",
    `${IMPORT}dag("twice", {}, () => {\ntask("t", () => 1)();\ntask("t", () => 2)();\n});`,
    /"t"/,
    4,
  ],
  ["cron.ts", dagFile("cron", '{ schedule: "61 * * * *" }'), /61/, 2],
  ["clock.ts", dagFile("clock", '{ schedule: "@daily", startDate: new Date() }'), /startDate/, 2],
  [
    "dice.ts",
    `${IMPORT}dag("dice", {}, () => { task("t", () => 1, { docMd: "" + Math.random() })(); });`,
    /tasks\["t"\]\.docs\.docMd was/,
    2,
  ],
  [
    "random-id.ts",
    `${IMPORT}dag("d" + Math.random(), {}, () => { task("t", () => 1)(); });`,
    /only one of two loads/,
    2,
  ],
  [
    "undeclared.ts",
    dagFile("u", "{}", 'require("fs").readFileSync(__dirname + "/data.txt");'),
    /reads "data\.txt".*`files`/,
    1,
  ],
  ["dotfile.ts", dagFile("dotfile", '{ files: [".env"] }'), /"\.env".*never a dotfile/, 2],
  ["outside.ts", dagFile("outside", '{ files: ["../*.json"] }'), /inside the DAGs folder/, 2],
  ["typo.ts", dagFile("typo", '{ files: ["dtaa.txt"] }'), /"dtaa\.txt".*matches nothing/, 2],
  ["lib/beside.ts", dagFile("beside", '{ files: ["fa*.ts"] }'), /so write "lib\/fa\*\.ts"/, 2],
  ["large.ts", dagFile("large", '{ files: ["large.bin"] }'), /large\.bin is over the limit of 16 MB/, null],
  [
    "no-script.ts",
    `${IMPORT}dag("s", {}, () => { bash("run", { command: "absent.sh" }); });`,
    /"run" names the script "absent\.sh"/,
    2,
  ],
  [
    "bad-script.ts",
    `${IMPORT}dag("b", {}, () => { bash("run", { command: "lib/bad.sh" }); });`,
    /^lib\/bad\.sh:2: .*\n.*raw/,
    2,
  ],
  [
    "wide-script.ts",
    `${IMPORT}dag("w", {}, () => { bash("run", { command: "wide.sh" }); });`,
    /wide\.sh.*UTF-8/,
    null,
  ],
  [
    "required.ts",
    `${IMPORT}dag("required", { schedule: "@daily", params: { n: param({ type: "integer" }) } }, () => { task("t", () => 1)(); });`,
    /schedule.*"n"|"n".*schedule/,
    2,
  ],
];

test("each faulty file gets an error with its line and cause, and harms no other", async () => {
  const project = await createProject({
    ...Object.fromEntries(FAULTS.map(([name, text]) => [name, text])),
    "lib/fail.ts": 'export function fail() {\n throw new Error("no");\n}',
    "lib/bad.sh": "true\r\necho {{ ds | }}",
    "wide.sh": Buffer.from("\uFEFFtrue", "utf16le"),
    "data.txt": "",
    ".env": "TOKEN=1",
    "large.bin": "",
    "good.ts": dagFile("good"),
  });
  truncateSync(project.path("large.bin"), LARGEST_FILE_BYTES + 1);
  const { dagIds, errors } = await project.load();

  expect(dagIds).toEqual(["good"]);
  expect.soft(errors).toHaveLength(FAULTS.length);
  for (const [filename, , message, line] of FAULTS) {
    expect
      .soft(errors.find((error) => error.filename === filename))
      .toEqual({ filename, message: expect.stringMatching(message), line });
  }
});

test("a broken file keeps its last good version, and its error goes when it is mended or deleted", async () => {
  const project = await createProject({ "a.ts": dagFile("a"), "b.ts": dagFile("b") });
  await project.load();
  project.write({ "a.ts": "{", "b.ts": "{" });
  expect((await project.load()).errors).toHaveLength(2);
  expect(await project.versions()).toEqual({ a: 1, b: 1 });

  project.write({ "a.ts": dagFile("a") });
  project.remove("b.ts");
  await project.load();
  expect(await project.errors()).toEqual([]);
  expect(await project.versions()).toEqual({ a: 1 });
});

test("a file that the database refuses gets the error, and the others in its batch are published", async () => {
  const project = await createProject({ "a.ts": dagFile("a"), "b.ts": dagFile("b"), "c.ts": dagFile("c") });
  await project.database.rows("alter table millrace_engine.dags add constraint not_b check (dag_id <> 'b')");

  expect(await project.load()).toMatchObject({
    dagIds: ["a", "c"],
    errors: [{ filename: "b.ts", message: expect.stringContaining("not_b") }],
  });
});

test("a file that loops runs out of time", async () => {
  const project = await createProject({ "loop.ts": dagFile("loop", "{}", "for (;;);") });

  expect((await project.load({ loadTimeoutSeconds: 0.5 })).errors).toMatchObject([
    { filename: "loop.ts", message: expect.stringContaining("within 0.5 s") },
  ]);
});

test("a file loads once its missing package has been installed", async () => {
  const project = await createProject({ "a.ts": dagFile("a", "{ owner }", 'import owner from "team";') });
  expect((await project.load()).errors).toHaveLength(1);
  writeFiles(project.folder, {
    "node_modules/team/package.json": "{}",
    "node_modules/team/index.js": 'module.exports = "ops";',
  });

  expect(await project.load()).toEqual({ dagIds: ["a"], errors: [] });
});

test("what one file leaves in the process does not reach the next", async () => {
  const litter = 'process.env.LITTER = "1"; setInterval(() => process.exit(1), 20_000);';
  const check =
    'if (process.env.LITTER || process.getActiveResourcesInfo().includes("Timeout")) throw new Error("littered");';
  const files = [1, 2, 3, 4].flatMap((n) => [
    [`${n}a.ts`, dagFile(`${n}a`, "{}", n % 2 ? litter : 'process.env.LITTER = "1";')],
    [`${n}b.ts`, dagFile(`${n}b`, "{}", check)],
  ]);
  const project = await createProject(Object.fromEntries(files));

  expect((await project.load()).errors).toEqual([]);
});
