import { type Command, Option } from "commander";
import { findDag, findHoldUps, readDate, remarkOnStaleCode } from "../database/lookups.ts";
import { type Session, withSession } from "../database/session.ts";
import { confOption } from "../input/arguments.ts";
import { EXIT_FAILURE } from "../terminal/failure.ts";
import { type OutputOptions, outputOption, printRows } from "../terminal/output.ts";
import { type Progress, progressBar, showProgress } from "../terminal/progress.ts";
import { remark } from "../terminal/streams.ts";

const MOST_TASK_LINES = 20;
const MOST_FAILURES = 10;
const OF_RUN = "where dag_id = $1 and run_id = $2";
const DELETED = "The run has been deleted.";

export interface TriggerOptions extends OutputOptions {
  runId?: string;
  conf?: string;
  logicalDate?: string;
  dataIntervalStart?: string;
  dataIntervalEnd?: string;
  wait?: boolean;
}

interface RunSnapshot {
  state: string;
  unfinished_tasks: number;
  tasks: { task_id: string; state: string | null; items: number; is_mapped: boolean }[];
}

// One statement, so that the run and its tasks are seen at one moment.
const SNAPSHOT = `
  select state, unfinished_tasks, (
    select coalesce(json_agg(tally order by began, task_id, state), '[]') from (
      select task_id, state, count(*) as items, max(map_index) >= 0 as is_mapped, min(start_date) as began
      from millrace.task_instances ${OF_RUN} group by task_id, state
    ) tally
  ) as tasks
  from millrace.dag_runs ${OF_RUN}`;

async function lookAtRun(session: Session, dagId: string, runId: string): Promise<Progress> {
  const { state, unfinished_tasks, tasks } = await session.one<RunSnapshot>(DELETED, SNAPSHOT, dagId, runId);
  const total = tasks.reduce((sum, { items }) => sum + items, 0);
  const lines = tasks
    .filter((task) => task.state !== null)
    .map((task) => `${task.state?.padEnd(15)} ${task.task_id}${task.is_mapped ? ` (${task.items})` : ""}`);
  return {
    hasEnded: state === "success" || state === "failed",
    lines: [
      ...(process.stderr.isTTY ? lines.slice(-MOST_TASK_LINES) : lines),
      `${progressBar(Math.max(0, total - unfinished_tasks), total)} tasks, run ${state}`,
    ],
  };
}

async function explainFailure(session: Session, dagId: string, runId: string): Promise<void> {
  const reasons = await session.column(
    `select error from millrace.dag_runs ${OF_RUN} and error is not null
     union all (
       select format('%s%s failed: %s', task_id, case when map_index >= 0 then format('[%s]', map_index) end, error)
       from millrace.task_instances ${OF_RUN} and state = 'failed' order by end_date limit $3
     )`,
    dagId,
    runId,
    MOST_FAILURES,
  );
  reasons.flatMap((reason) => reason.split("\n")).forEach(remark);
  remark("`millrace tasks logs DAG TASK` prints a task's log.");
}

export async function triggerDag(session: Session, dagId: string, options: TriggerOptions): Promise<void> {
  const dag = await findDag(session, dagId);
  const runId = await session.call("trigger_dag", {
    dag_id: dagId,
    conf: options.conf,
    run_id: options.runId,
    logical_date: await readDate(session, options.logicalDate, dag),
    data_interval_start: await readDate(session, options.dataIntervalStart, dag),
    data_interval_end: await readDate(session, options.dataIntervalEnd, dag),
  });
  await remarkOnStaleCode(session, dagId);
  if (options.wait) {
    remark(`Waiting for ${runId}. Ctrl-C ends the wait, not the run.`);
    await showProgress(
      () => lookAtRun(session, dagId, runId),
      () => findHoldUps(session, dagId),
    );
  } else {
    (await findHoldUps(session, dagId)).forEach(remark);
  }

  const run = await session.one(
    DELETED,
    `select *, run_id as dag_run_id from millrace.dag_runs ${OF_RUN}`,
    dagId,
    runId,
  );
  if (options.wait && run.state !== "success") {
    await explainFailure(session, dagId, runId);
    process.exitCode = EXIT_FAILURE;
  }
  await printRows([run], options, [
    "dag_id",
    "run_id",
    "state",
    "logical_date",
    options.wait ? "duration" : "conf",
  ]);
}

export function waitOption(): Option {
  return new Option("-w, --wait", "show progress until the run ends; exits with 1 if it fails");
}

export function addTriggerCommand(dags: Command): void {
  dags
    .command("trigger <dag_id>")
    .description("Start a run of a DAG")
    .addOption(confOption())
    .option("-r, --run-id <id>", "the run's id (default: manual__ and the time)")
    .option("-l, --logical-date <date>", "the run's logical date (default: now)")
    .option("--data-interval-start <date>", "with its end, replaces the latest complete interval")
    .option("--data-interval-end <date>")
    // Airflow's flag asks for what always happens here.
    .addOption(new Option("--no-replace-microseconds").hideHelp())
    .addOption(waitOption())
    .addOption(outputOption())
    .action((dagId: string, options: TriggerOptions) =>
      withSession((session) => triggerDag(session, dagId, options), options.wait ? "refuse" : "borrow"),
    );
}
