import { chmodSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { evaluateInChild } from "./evaluate-in-child.ts";
import { createProject, dagFile, writeFiles } from "./test-support/project.ts";
import { pruneCache } from "./prune-cache.ts";
import { unpackVersion } from "./unpack.ts";

type Project = Awaited<ReturnType<typeof createProject>>;

async function callInChild(project: Project, dagId: string, overrides = {}) {
  return evaluateInChild({
    db: project.database.db,
    versionKey: await project.versionKey(dagId),
    cacheFolder: project.cacheFolder,
    projectFolder: project.folder,
    timeoutSeconds: 30,
    module: new URL("test-support/probe.ts", import.meta.url),
    exportName: "callOnSuccess",
    argument: null,
    ...overrides,
  });
}

test("each module of a stored version sees its own place in the unpacked folder, and the project's packages", async () => {
  const project = await createProject({
    "team/a.ts": `#!/usr/bin/env node
      import { dag, task } from "millrace";
      import { readFileSync } from "node:fs";
      import { createRequire } from "node:module";
      import imported from "dual";
      import { place } from "../lib/place.ts";
      import legacy from "../lib/legacy.cjs";
      import { shared } from "../../shared.ts";
      const config = JSON.parse(await Promise.resolve(readFileSync(new URL("config.json", import.meta.url), "utf8")));
      const onSuccess = async () => ({
        here: import.meta.filename, place, legacy, shared, config, cwd: process.cwd(),
        packages: [imported, require("dual"), createRequire(import.meta.url)("dual"), (await import("dual")).default],
        isOneMillrace: require("millrace").dag === dag,
      });
      dag("a", { files: ["team/config.json"], onSuccess }, () => { task("t", () => 1)(); });`,
    "team/config.json": '{ "size": 3 }',
    "lib/place.ts": "export const place = [import.meta.dirname, __dirname, __filename];",
    "lib/legacy.cjs": 'module.exports = require("path").join(__dirname, "x");',
  });
  writeFiles(project.folder, {
    "shared.ts": "export const shared = 7;",
    "node_modules/dual/package.json": '{ "exports": { "import": "./a.mjs", "require": "./b.cjs" } }',
    "node_modules/dual/a.mjs": 'export default "esm";',
    "node_modules/dual/b.cjs": 'module.exports = "cjs";',
    "node_modules/millrace/index.js": 'throw new Error("another copy");',
  });
  expect((await project.load()).errors).toEqual([]);
  rmSync(project.dagsFolder, { recursive: true });
  const cacheFolder = `${project.folder}-cache`;
  onTestFinished(() => rmSync(cacheFolder, { recursive: true }));
  const { folder } = await unpackVersion(project.database.db, await project.versionKey("a"), cacheFolder);

  expect(await callInChild(project, "a", { cacheFolder })).toEqual({
    here: `${folder}/team/a.ts`,
    place: [`${folder}/lib`, `${folder}/lib`, `${folder}/lib/place.ts`],
    legacy: `${folder}/lib/x`,
    shared: 7,
    config: { size: 3 },
    cwd: folder,
    packages: ["esm", "cjs", "cjs", "esm"],
    isOneMillrace: true,
  });
});

test("a call in a child gets its DAG and argument, and its faults name the author's line", async () => {
  const project = await createProject({
    "a.ts": dagFile("throws", '{\n onSuccess() { throw new Error("no"); } }'),
    "b.ts": dagFile("loops", "{ onSuccess() { for (;;); } }"),
  });
  await project.load();

  expect(await callInChild(project, "loops", { exportName: "describeDag", argument: [1] })).toEqual({
    dagId: "loops",
    argument: [1],
  });
  await expect(callInChild(project, "throws")).rejects.toThrow("a.ts:3: no");
  await expect(callInChild(project, "loops", { timeoutSeconds: 0.5 })).rejects.toThrow("within 0.5 s");
});

test("a DAG file sees neither the database's address nor the key", async () => {
  for (const name of ["MILLRACE_DATABASE_URL", "MILLRACE_SECRET_KEY", "PGPASSWORD", "HARMLESS"])
    vi.stubEnv(name, "stubbed");
  onTestFinished(() => void vi.unstubAllEnvs());
  const project = await createProject({
    "a.ts": dagFile(
      "a",
      '{ tags: Object.keys(process.env).filter((name) => process.env[name] === "stubbed") }',
    ),
  });
  await project.load();

  expect(await project.database.value("select tags from millrace.dags")).toEqual(["HARMLESS"]);
});

test("workers that share a cache all get the declared files and scripts, byte for byte", async () => {
  const bytes = Buffer.from(Array.from({ length: 100_000 }, (_, n) => n % 256));
  const project = await createProject({
    "a.ts": `import { bash, dag } from "millrace";
      dag("a", { files: ["data", "*.txt", "!data/skip*"] }, () => { bash("run", { command: "./bin/run.sh" }); });`,
    "b.ts": dagFile("b", '{ files: ["data/all.bin"] }'),
    "data/all.bin": bytes,
    "data/.secret": "",
    "data/skip.csv": "",
    "bin/run.sh": "echo 1\r\n",
  });
  chmodSync(project.path("bin/run.sh"), 0o755);
  expect((await project.load()).errors).toEqual([]);
  // Each copy of the module stands for a worker, since they share nothing in memory.
  const workers = [];
  for (let n = 0; n < 4; n++)
    workers.push(await vi.resetModules().importActual<typeof import("./unpack.ts")>("./unpack.ts"));
  const versionKey = await project.versionKey("a");
  const all = await Promise.all(
    workers.map((worker) => worker.unpackVersion(project.database.db, versionKey, project.cacheFolder)),
  );
  const { folder, codeFile } = all[0]!;

  expect(all).toEqual(Array(4).fill({ dagId: "a", folder, codeFile }));
  expect(readdirSync(project.cacheFolder)).toHaveLength(1);
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual([
    "bin",
    "bin/run.sh",
    "data",
    "data/all.bin",
  ]);
  expect(readFileSync(path.join(folder, "data/all.bin")).equals(bytes)).toBe(true);
  expect(statSync(path.join(folder, "bin/run.sh")).mode & 0o100).toBe(0o100);
  expect(statSync(path.join(folder, "data/all.bin")).mode & 0o100).toBe(0);

  rmSync(codeFile);
  expect(statSync((await project.unpack("a")).codeFile).isFile()).toBe(true);
});

test("a script is looked for beside its DAG file before the top of the folder", async () => {
  const project = await createProject({
    "team/a.ts": `import { bash, dag } from "millrace";
      dag("a", {}, () => { bash("run", { command: "run.sh" }); });`,
    "run.sh": "echo top",
  });
  const storedScript = async () => {
    await project.load();
    return readFileSync(path.join((await project.unpack("a")).folder, "run.sh"), "utf8");
  };

  expect(await storedScript()).toBe("echo top");
  project.write({ "team/run.sh": "echo beside" });
  expect(await storedScript()).toBe("echo beside");
});

test("a mounted ConfigMap's links make no new version when only their target folder changes", async () => {
  const files = { "a.ts": dagFile("a", '{ files: ["*.csv"] }'), "rows.csv": "1" };
  const project = await createProject();
  for (const name of Object.keys(files)) symlinkSync(`..data/${name}`, project.path(name));
  for (const revision of ["..1", "..2"]) {
    writeFiles(project.path(revision), files);
    rmSync(project.path("..data"), { force: true });
    symlinkSync(revision, project.path("..data"));
    await project.load({ reloadAll: true });
  }

  expect(await project.versions()).toEqual({ a: 1 });
  expect(readdirSync((await project.unpack("a")).folder)).toEqual(["rows.csv"]);
});

test("the cache loses old code that no DAG or live run uses, and gets it back when asked", async () => {
  const project = await createProject();
  const roots: Record<string, string> = {};
  const keys: Record<string, number> = {};
  for (const owner of ["unused", "running", "recent", "current"]) {
    project.write({ "a.ts": dagFile("a", JSON.stringify({ owner })) });
    await project.load();
    if (owner === "running") await project.database.value("select millrace.trigger_dag('a')");
    keys[owner] = await project.versionKey("a");
    roots[owner] = path.dirname((await project.unpack("a")).codeFile);
  }
  for (const owner of ["unused", "running", "current"]) utimesSync(roots[owner]!, 0, 0);
  await pruneCache(project.database.db, project.cacheFolder);

  expect(readdirSync(project.cacheFolder).sort()).toEqual(
    ["running", "recent", "current"].map((owner) => path.basename(roots[owner]!)).sort(),
  );
  const { codeFile } = await unpackVersion(project.database.db, keys.unused!, project.cacheFolder);
  expect(readFileSync(codeFile, "utf8")).toContain("unused");
});
