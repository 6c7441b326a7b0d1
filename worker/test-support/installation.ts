import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { eventually, TestDatabase } from "../../db/test-support/database.ts";
import { startWorker, type WorkerOptions } from "../executor/worker.ts";
import * as sdk from "../index.ts";
import { loadOnce } from "../loader/loader.ts";
import { createLogger } from "../processes/log.ts";
import { type SchedulerOptions, startScheduler } from "../scheduler/scheduler.ts";

export { eventually };

const header = `import { ${Object.keys(sdk).join(", ")} } from "millrace";\nimport * as fs from "node:fs";\n`;

export interface Run {
  dagId: string;
  runId: string;
}

/** A database, a project folder, and the real loader, schedulers and workers. */
export class Installation extends TestDatabase {
  projectFolder!: string;
  readonly #stops: (() => unknown)[] = [];
  #fileCount = 0;

  override async open() {
    this.projectFolder = realpathSync(mkdtempSync(join(tmpdir(), "millrace-project-")));
    mkdirSync(this.path("dags"));
    return super.open();
  }

  override async close() {
    await Promise.all(this.#stops.map((stop) => stop()));
    await super.close();
    rmSync(this.projectFolder, { recursive: true });
  }

  path(...parts: string[]) {
    return join(this.projectFolder, ...parts);
  }

  get settings() {
    return {
      url: this.url,
      projectFolder: this.projectFolder,
      homeFolder: this.path(".millrace"),
      leaseSeconds: 60,
      baseUrl: "http://127.0.0.1:8080",
      loadTimeoutSeconds: 60,
      pauseNewDags: false,
      log: createLogger(process.env.MILLRACE_LOG_LEVEL ?? "error"),
    };
  }

  write(name: string, text: string) {
    mkdirSync(dirname(this.path("dags", name)), { recursive: true });
    writeFileSync(this.path("dags", name), text);
  }

  load() {
    return loadOnce({ ...this.settings, db: this.db, dagsFolder: this.path("dags") });
  }

  /** Loads DAG code that has all of "millrace", and `fs`, in scope. */
  async define(code: string, name = `file${++this.#fileCount}.ts`) {
    this.write(name, header + code);
    expect((await this.load()).errors).toEqual([]);
  }

  async startWorker(options: Partial<WorkerOptions> = {}) {
    const worker = await startWorker({ ...this.settings, slots: 4, ...options });
    this.#stops.push(() => worker.stop(0));
    return worker;
  }

  /** It watches no folder unless given one. */
  async startScheduler(options: Partial<SchedulerOptions> = {}) {
    const scheduler = await startScheduler({ ...this.settings, ...options });
    this.#stops.push(() => scheduler.stop());
    return scheduler;
  }

  /** A worker in a process of its own, for killing and freezing. */
  spawnWorker(options: Partial<WorkerOptions> = {}, env: NodeJS.ProcessEnv = {}) {
    return this.#spawn("worker", options, env);
  }

  spawnScheduler(options: Partial<SchedulerOptions> = {}) {
    return this.#spawn("scheduler", options, {});
  }

  async #spawn(role: string, options: object, env: NodeJS.ProcessEnv): Promise<ChildProcess> {
    const settings = JSON.stringify({ ...this.settings, slots: 4, ...options, log: undefined });
    const child = spawn(process.execPath, [join(import.meta.dirname, "role-process.ts"), role, settings], {
      env: { ...process.env, ...env },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#stops.push(() => child.kill("SIGKILL"));
    await once(child.stdout, "data");
    return child;
  }

  async trigger(dagId: string, conf: object = {}, logicalDate?: string): Promise<Run> {
    const statement = "select millrace.trigger_dag($1, $2, logical_date => $3)";
    return { dagId, runId: await this.value(statement, [dagId, JSON.stringify(conf), logicalDate]) };
  }

  state({ dagId, runId }: Run): Promise<string> {
    return this.value("select state from millrace.dag_runs where dag_id = $1 and run_id = $2", [
      dagId,
      runId,
    ]);
  }

  /** Waits for the run to end, and returns its state. */
  ended(run: Run) {
    return eventually(async () => {
      const state = await this.state(run);
      if (state === "success" || state === "failed") return state;
      throw new Error(
        `${run.dagId} is still ${state}: ${JSON.stringify(await this.states(run)).slice(0, 2000)}`,
      );
    });
  }

  /** Triggers a run and waits for its end. */
  async run(dagId: string, conf: object = {}, logicalDate?: string) {
    const run = await this.trigger(dagId, conf, logicalDate);
    return { ...run, state: await this.ended(run) };
  }

  /** One column of a view, by task id, or `id[map index]`. */
  async byTask({ dagId, runId }: Run, column: string, view = "task_instances", where = "true") {
    const rows = await this.rows(
      `select task_id, map_index, ${column} as value from millrace.${view} where dag_id = $1 and run_id = $2 and ${where}`,
      [dagId, runId],
    );
    return Object.fromEntries(
      rows.map((row) => [row.task_id + (row.map_index < 0 ? "" : `[${row.map_index}]`), row.value]),
    );
  }

  states = (run: Run) => this.byTask(run, "state");
  errors = (run: Run) => this.byTask(run, "error", "task_instances", "error is not null");
  results = (run: Run) => this.byTask(run, "value", "xcoms", "key = 'return_value'");

  /** Waits until these tasks are in these states. */
  reaches(run: Run, states: Record<string, string | null>) {
    return eventually(async () => expect(await this.states(run)).toMatchObject(states));
  }

  log({ dagId, runId }: Run, taskId: string, tryNumber = 1): Promise<string[]> {
    return this.column(
      `select line from millrace.task_logs where (dag_id, run_id, task_id, try_number) = ($1, $2, $3, $4)
       order by map_index, line_number`,
      [dagId, runId, taskId, tryNumber],
    );
  }
}

/** An installation for this file or `describe`, by default with a scheduler and a worker running. */
export function useInstallation({ scheduler = true, worker = true } = {}) {
  const installation = new Installation();
  beforeAll(async () => {
    await installation.open();
    await Promise.all([scheduler && installation.startScheduler(), worker && installation.startWorker()]);
  });
  afterAll(() => installation.close());
  return installation;
}
