// The real engine and the real scheduler jobs. Only running tasks is stood in for: tests say when each one ends.
import { createHash } from "node:crypto";
import { Logger, run } from "graphile-worker";
import { expect, onTestFinished } from "vitest";
import { connect, createPool } from "../../../../db/client/connect.ts";
import { jobSchema } from "../../../../db/client/migrator/migrate.ts";
import { eventually } from "../../../../db/test-support/database.ts";
import { createProject } from "../../../loader/test-support/project.ts";
import { compileDag } from "../../../sdk/compile/index.ts";
import { dag } from "../../../sdk/dag.ts";
import type { DagOptions } from "../../../sdk/options.ts";
import { collectDags } from "../../../sdk/registry.ts";
import { task } from "../../../sdk/task.ts";
import { planJobs } from "../jobs.ts";

export interface Claim {
  token: number;
  runKey: number;
  dagId: string;
  taskId: string;
  runId: string;
  conf: unknown;
  date: string;
}

/** "2025-01-02" for midnight in UTC, and otherwise "2025-01-02T09:30". */
export const short = (moment: Date | string) =>
  new Date(moment)
    .toISOString()
    .replace(/(:00)?\.000Z$/, "")
    .replace("T00:00", "");

const jobNames = [
  "tend_plans",
  "catch_up",
  "review_plan",
  "replan_calendar",
  "resolve_intervals",
  "plan_backfill",
  "feed_backfill",
];

const oneTask = () => void task("only", () => 1)();

export async function createBench(now: string) {
  const project = await createProject();
  const { database } = project;
  const { rows, value } = database;
  await database.setClock(now);
  await rows(`select millrace_engine.store_bundle(repeat('0', 64), 'dags.ts', '[]', '{}', '{}', '{}')`);
  const worker = await value("select millrace_engine.register_process('worker', 'test', 1, 1e9, 1000)");

  async function startScheduler(timeoutSeconds = 30) {
    const db = connect(database.url, "scheduler");
    const pgPool = createPool(database.url, "jobs", { max: 10 });
    const failures: string[] = [];
    const runner = await run({
      pgPool,
      schema: jobSchema,
      concurrency: 4,
      pollInterval: 50,
      noHandleSignals: true,
      // Unless batched, stop() doesn't wait for these writes, and they reject unhandled once the pool has ended.
      preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
      logger: new Logger(() => (level, message) => void (level === "error" && failures.push(message))),
      taskList: planJobs({
        db,
        cacheFolder: project.cacheFolder,
        projectFolder: project.folder,
        timeoutSeconds,
      }),
    });
    let stopped: Promise<unknown> | undefined;
    const stop = () => (stopped ??= runner.stop().then(() => Promise.all([db.destroy(), pgPool.end()])));
    onTestFinished(async () => {
      await stop();
      expect(failures).toEqual([]);
    });
    return { stop };
  }

  /** Waits until the schedulers have nothing to do for now. */
  async function settle() {
    await eventually(async () => {
      const unfinished = await rows(
        `
        select task_identifier as what, last_error from millrace_jobs.jobs
        where task_identifier = any ($1) and (
          run_at <= clock_timestamp() or last_error is not null
          -- One that met a lock comes back shortly.
          or (task_identifier <> 'tend_plans' and run_at < now() + interval '1 second')
        )
        union all
        select 'plan', null from millrace_engine.plans
        where least(fire_at, extend_at) <= millrace_engine.current_moment()`,
        [jobNames],
      );
      expect(unfinished).toEqual([]);
    }, 20_000);
  }

  /** Reports the ends of attempts, admits runs, and claims every task that is ready. */
  async function exchange(ended: Claim[] = [], outcome: object = { state: "success" }): Promise<Claim[]> {
    const claims = [];
    let results = ended.length > 0 ? JSON.stringify(ended.map(({ token }) => ({ token, ...outcome }))) : null;
    for (let again = true; again; results = null) {
      const [reply] = await rows(
        "select * from millrace_engine.exchange($1, 0, null, $2, $3, true, 1000, null)",
        [worker, results, ended.map((claim) => claim.runKey)],
      );
      expect(reply.busy_runs).toEqual([]);
      const briefs = reply.briefs?.split("\x1e") ?? [];
      claims.push(...briefs.map((brief, index) => ({ ...reply.claims[index], ...JSON.parse(brief) })));
      again = reply.call_again;
    }
    return claims
      .map((claim) => ({ ...claim, date: short(claim.logicalDate) }))
      .sort((a, b) => a.date.localeCompare(b.date));
  }

  /** Ends every task as it comes, until none is left. Gives the batches that ran side by side. */
  async function drain(held: Claim[] = [], outcome?: object) {
    const batches: Claim[][] = [];
    for (;;) {
      held = await exchange(held, outcome);
      if (held.length > 0) {
        batches.push(held);
        continue;
      }
      await settle();
      if (!(await value("select exists (select from millrace_engine.dag_requests)"))) return batches;
    }
  }

  /** Publishes a DAG without loading a file. Its tasks can be claimed but not run. */
  async function publish(dagId: string, options: DagOptions, body = oneTask) {
    const [definition] = await collectDags(async () => dag(dagId, options, body));
    const graph = JSON.stringify(compileDag(definition));
    const hash = createHash("sha256").update(graph).digest("hex");
    await rows("select millrace_engine.publish_dag('dags.ts', repeat('0', 64), $1, $2, false)", [
      hash,
      graph,
    ]);
  }

  async function intervals(view: string, dagId: string) {
    const found = await rows(`select * from millrace.${view} where dag_id = $1 order by logical_date`, [
      dagId,
    ]);
    return found.map((row) =>
      [short(row.data_interval_start), short(row.data_interval_end), row.reason].filter(Boolean).join(" "),
    );
  }

  return {
    project,
    database,
    rows,
    value,
    startScheduler,
    settle,
    exchange,
    drain,
    publish,
    /** Moves the clock while the schedulers are idle, and lets them act on it. */
    async jumpTo(moment: string) {
      await settle();
      await database.setClock(moment);
      await settle();
    },
    /** Each is "start end". */
    runs: (dagId: string) => intervals("dag_runs", dagId),
    upcoming: (dagId: string) => intervals("upcoming_runs", dagId),
    /** Each is "start end reason". */
    missed: (dagId: string) => intervals("missed_intervals", dagId),
    ask: async (claim: Claim, name: string) =>
      JSON.parse(await value("select millrace_engine.answer_question($1, '{}', $2)", [name, claim.token])),
  };
}

/** A bench whose scheduler is running. */
export async function startBench(now: string) {
  const bench = await createBench(now);
  return { ...bench, scheduler: await bench.startScheduler() };
}
