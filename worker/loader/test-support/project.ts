import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { TestDatabase } from "../../../db/test-support/database.ts";
import { type LoaderOptions, loadOnce, startLoader } from "../loader.ts";
import { unpackVersion } from "../unpack.ts";

type Files = Record<string, string | Buffer>;

/** A file with one DAG of one task. `options` and `prelude` are source text. */
export function dagFile(dagId: string, options = "{}", prelude = "") {
  return `import { dag, task } from "millrace"; ${prelude}
dag(${JSON.stringify(dagId)}, ${options}, () => { task("only", () => 1)(); });
`;
}

export function writeFiles(folder: string, files: Files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
}

/** A project folder and a database, both gone when the test ends. */
export async function createProject(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "millrace-project-")));
  const database = await new TestDatabase().open();
  onTestFinished(async () => {
    await database.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const dagsFolder = path.join(folder, "dags");
  const cacheFolder = path.join(folder, "cache");
  const journal = path.join(folder, "journal");
  writeFiles(folder, { "package.json": '{ "type": "module", "sideEffects": false }', journal: "" });
  writeFiles(dagsFolder, files);

  const logged: string[] = [];
  const options: LoaderOptions = {
    db: database.db,
    log: pino({}, { write: (line) => logged.push(JSON.parse(line).msg) }),
    dagsFolder,
    projectFolder: folder,
    loadTimeoutSeconds: 30,
    pauseNewDags: false,
  };
  const versionKey = (dagId: string) =>
    database.value("select version_key from millrace_engine.dags where dag_id = $1", [dagId]);

  return {
    folder,
    dagsFolder,
    cacheFolder,
    database,
    logged,
    versionKey,
    path: (name: string) => path.join(dagsFolder, name),
    write: (changed: Files) => writeFiles(dagsFolder, changed),
    remove: (name: string) => rmSync(path.join(dagsFolder, name), { recursive: true }),
    load: (overrides: Partial<Parameters<typeof loadOnce>[0]> = {}) => loadOnce({ ...options, ...overrides }),
    async start(overrides: Partial<LoaderOptions> = {}) {
      const loader = await startLoader({ ...options, ...overrides });
      onTestFinished(() => loader.stop());
      return loader;
    },
    unpack: async (dagId: string) => unpackVersion(database.db, await versionKey(dagId), cacheFolder),
    /** The current version of each DAG that is not removed. */
    versions: () =>
      database.value(
        "select coalesce(json_object_agg(dag_id, dag_version), '{}') from millrace.dags where not is_removed",
      ),
    errors: () =>
      database.rows("select filename, message, line from millrace.import_errors order by filename"),
    /** Source text that writes the value of `expression` to the journal whenever it runs. */
    note: (expression: string) =>
      `process.getBuiltinModule("fs").appendFileSync(${JSON.stringify(journal)}, ${expression} + "\\n");`,
    /** The distinct notes since the last call. */
    takeNotes() {
      const notes = readFileSync(journal, "utf8").split("\n").filter(Boolean);
      if (notes.length > 0) writeFileSync(journal, "");
      return [...new Set(notes)].sort();
    },
  };
}
