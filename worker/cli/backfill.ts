import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "commander";
import { findDag, findHoldUps, isDayOnly, remarkOnStaleCode } from "./database/lookups.ts";
import { type Session, withSession } from "./database/session.ts";
import { jsonText } from "./input/json.ts";
import { integerFrom, nameList } from "./input/values.ts";
import { EXIT_FAILURE } from "./terminal/failure.ts";
import { type OutputOptions, outputOption, printRows, type Row, withFilled } from "./terminal/output.ts";
import { type Progress, progressBar, showProgress } from "./terminal/progress.ts";
import { count, remark, say } from "./terminal/streams.ts";

const PLANNING_POLL_MS = 50;
/** How long a command that doesn't wait for the runs still waits to hear that the range is a good one. */
const PLANNING_PATIENCE_MS = 10_000;
const BRIEF = ["backfill_id", "dag_id", "state", "from_date", "to_date", "total", "succeeded", "failed"];

interface CreateOptions extends OutputOptions {
  dagId: string;
  fromDate: string;
  toDate: string;
  dagRunConf?: string;
  runBackwards?: boolean;
  maxActiveRuns?: number;
  reprocessBehavior?: string;
  taskIds?: string[];
  dryRun?: boolean;
  wait?: boolean;
}

interface Backfill extends Row, Record<"total" | "running" | "succeeded" | "failed" | "kept", number> {
  state: string;
  error: string | null;
  ended_at: string | null;
}

function readBackfill(session: Session, id: number): Promise<Backfill> {
  return session.one(
    `The backfill ${id} has been deleted.`,
    "select * from millrace.backfills where backfill_id = $1",
    id,
  );
}

async function lookAt(session: Session, id: number): Promise<Progress> {
  const { state, total, running, succeeded, failed, kept, ended_at } = await readBackfill(session, id);
  const tally = `${succeeded} succeeded, ${failed} failed, ${running} running, ${kept} kept`;
  return {
    hasEnded: ended_at !== null,
    lines: [`${progressBar(succeeded + failed + kept, total)} runs, ${state}: ${tally}`],
  };
}

async function hasScheduler(session: Session): Promise<boolean> {
  return (await session.rows("select from millrace.health where problem = 'no_scheduler'")).length === 0;
}

async function requireScheduler(session: Session): Promise<void> {
  if (!(await hasScheduler(session)))
    throw new Error("A dry run needs a scheduler to list the intervals. Start `millrace scheduler`.");
}

/** Waits for a scheduler, if there is one, to list the intervals. */
async function awaitPlanning(session: Session, id: number, limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs;
  while ((await readBackfill(session, id)).state === "planning" && performance.now() < deadline) {
    if (!(await hasScheduler(session))) return;
    await sleep(PLANNING_POLL_MS);
  }
}

/** People expect a range "to the 5th" to hold the 5th's 06:00 run. As in Airflow, it doesn't. */
async function remarkOnLastDay(
  session: Session,
  id: number,
  { dagId, toDate }: CreateOptions,
): Promise<void> {
  if (!isDayOnly(toDate)) return;
  const afterMidnight = await session.rows(
    `select from millrace.backfill_runs
     where backfill_id = $1 and (logical_date at time zone coalesce($2, 'UTC'))::time > '00:00' limit 1`,
    id,
    (await findDag(session, dagId)).timezone,
  );
  if (afterMidnight.length > 0)
    remark(`The range ends as ${toDate} begins. To take that whole day, give --to-date '${toDate} 23:59'.`);
}

async function printDryRun(session: Session, id: number, options: OutputOptions): Promise<void> {
  const backfill = await readBackfill(session, id);
  if (backfill.state === "planning")
    throw new Error("The scheduler ended before it had listed the intervals.");
  if (backfill.error) throw new Error(backfill.error);
  const intervals = await session.rows(
    "select * from millrace.backfill_runs where backfill_id = $1 order by position",
    id,
  );
  await printRows(intervals, options, ["logical_date", "data_interval_end", "action", "run_id", "state"]);
  remark(`This was a dry run. It would start ${count(backfill.total - backfill.kept, "run")}.`);
}

async function create(session: Session, options: CreateOptions, waits: boolean): Promise<void> {
  if (options.dryRun) await requireScheduler(session);
  await remarkOnStaleCode(session, options.dagId);
  const id = await session.call("backfill", {
    dag_id: options.dagId,
    from_date: options.fromDate,
    to_date: options.toDate,
    dry_run: options.dryRun,
    max_active_runs: options.maxActiveRuns,
    run_backwards: options.runBackwards,
    reprocess_behavior: options.reprocessBehavior,
    task_ids: options.taskIds,
    conf: options.dagRunConf,
  });
  await awaitPlanning(session, id, options.dryRun ? Infinity : PLANNING_PATIENCE_MS);
  await remarkOnLastDay(session, id, options);
  if (options.dryRun) return printDryRun(session, id, options);
  if (waits) {
    remark(
      `Waiting for backfill ${id}. Ctrl-C ends the wait; \`millrace backfill cancel ${id}\` ends the backfill.`,
    );
    await showProgress(
      () => lookAt(session, id),
      () => findHoldUps(session, options.dagId),
    );
  }
  const backfill = await readBackfill(session, id);
  await printRows([backfill], options, BRIEF);
  if (backfill.error) throw new Error(backfill.error);
  if (waits && (backfill.state !== "completed" || backfill.failed > 0)) process.exitCode = EXIT_FAILURE;
}

function list(options: OutputOptions & { dagId?: string }): Promise<void> {
  return withSession(async (session) => {
    if (options.dagId !== undefined) await findDag(session, options.dagId);
    const backfills = await session.rows(
      "select * from millrace.backfills where not dry_run and ($1::text is null or dag_id = $1) order by backfill_id desc",
      options.dagId,
    );
    await printRows(backfills, options, withFilled(backfills, BRIEF, ["error"]));
  });
}

export function registerBackfill(program: Command): void {
  const backfill = program.command("backfill").description("Run a DAG for past intervals");

  backfill
    .command("create")
    .description("Start a backfill over a range of logical dates")
    .requiredOption("--dag-id <id>", "the DAG")
    .requiredOption("--from-date <date>", "the earliest logical date")
    .requiredOption("--to-date <date>", "the latest logical date")
    .option("--dag-run-conf <json>", "the conf of its runs", jsonText)
    .option("--run-backwards", "start from the latest date")
    .option("--max-active-runs <count>", "how many of its runs may run at once", integerFrom(1))
    .option(
      "--reprocess-behavior <which>",
      "which existing runs run again: none (default), failed or completed",
    )
    .option("--task-ids <ids>", "only these tasks, such as a,b", nameList)
    // Airflow's flag asks for what always happens here.
    .addOption(new Option("--run-on-latest-version").hideHelp())
    .option("--dry-run", "list the intervals and what would happen to each")
    .option("-w, --wait", "show progress until it ends; exits with 1 if a run fails (default on a terminal)")
    .option("--no-wait", "don't wait for its runs (default elsewhere)")
    .addOption(outputOption())
    .action((options: CreateOptions) => {
      const waits = options.wait ?? process.stdout.isTTY === true;
      return withSession(
        (session) => create(session, options, waits),
        waits || options.dryRun ? "refuse" : "borrow",
      );
    });

  backfill
    .command("list")
    .description("List backfills and their progress, the latest first")
    .option("--dag-id <id>", "only this DAG's")
    .addOption(outputOption())
    .action(list);

  const changes = [
    ["pause", "paused", "Keep a backfill from starting more runs"],
    ["unpause", "unpaused", "Let a paused backfill go on"],
    ["cancel", "cancelled", "End a backfill; its running runs finish"],
  ] as const;
  for (const [verb, done, description] of changes) {
    backfill
      .command(verb)
      .description(description)
      .argument("<backfill_id>", "from `millrace backfill list`", integerFrom(1))
      .action(async (id: number) => {
        await withSession((session) => session.call(`${verb}_backfill`, { backfill_id: id }));
        say(`Backfill ${id} ${done}`);
      });
  }
}
