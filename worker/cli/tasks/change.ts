import { type Command, Option } from "commander";
import { findDag, findRun, matchDags } from "../database/lookups.ts";
import { type Session, withSession } from "../database/session.ts";
import { mapIndexOption, runArgument } from "../input/arguments.ts";
import { integerList, nameList, pattern } from "../input/values.ts";
import { confirm, yesOption, type YesOptions } from "../terminal/confirm.ts";
import { UsageError } from "../terminal/failure.ts";
import { type OutputOptions, outputOption, printRows, type Row } from "../terminal/output.ts";
import { count, remark, say } from "../terminal/streams.ts";

interface ChangeOptions extends OutputOptions, YesOptions {
  mapIndex?: number[];
  upstream?: boolean;
  downstream?: boolean;
  dryRun?: boolean;
}

interface ClearOptions extends ChangeOptions {
  dagRegex?: boolean;
  taskRegex?: RegExp;
  taskIds?: string[];
  runId?: string;
  startDate?: string;
  endDate?: string;
  onlyFailed?: boolean;
  onlyRunning?: boolean;
  runOnLatestVersion?: boolean;
}

/** A dry run shows what is at stake, and is what the person says yes to. */
async function previewAndChange(
  session: Session,
  options: ChangeOptions,
  words: { ask: string; done: string },
  change: (isDryRun: boolean) => Promise<Row[]>,
): Promise<void> {
  if (options.dryRun) {
    await printRows(await change(true), options);
    return remark("This was a dry run. Nothing was changed.");
  }
  if (!options.yes) {
    const affected = await change(true);
    if (affected.length > 0)
      await confirm(options, `${words.ask} ${count(affected.length, "task instance")}?`, affected);
    else return printRows([], options);
  }
  const changed = await session.transaction(() => change(false));
  if (options.yes || options.output !== "table") await printRows(changed, options);
  remark(`${words.done} ${count(changed.length, "task instance")}.`);
}

/** Undefined is all tasks. Earlier versions count, since their runs may be cleared too. */
async function chosenTasks(
  session: Session,
  dagId: string,
  { taskRegex, taskIds }: ClearOptions,
): Promise<string[] | undefined> {
  if (!taskRegex) return taskIds;
  const all = await session.column("select distinct task_id from millrace.tasks where dag_id = $1", dagId);
  return all.filter((id) => taskRegex.test(id));
}

async function clearInDag(
  session: Session,
  dagId: string,
  options: ClearOptions,
  isDryRun: boolean,
): Promise<Row[]> {
  let taskIds = await chosenTasks(session, dagId, options);
  if (taskIds?.length === 0 && !options.dagRegex)
    throw new Error(`No task of '${dagId}' matches ${String(options.taskRegex)}.`);
  const choice = {
    dag_id: dagId,
    upstream: options.upstream === true,
    downstream: options.downstream === true,
    only_failed: options.onlyFailed,
    only_running: options.onlyRunning,
    use_latest_version: options.runOnLatestVersion,
    dry_run: isDryRun,
  };
  if (options.runId === undefined) {
    const range = { from_date: options.startDate ?? null, to_date: options.endDate ?? null };
    return session.call("clear_range", { ...choice, ...range, task_ids: taskIds });
  }
  const runId = await findRun(session, dagId, options.runId);
  if (options.taskRegex) {
    const inRun =
      "select distinct task_id from millrace.task_instances where dag_id = $1 and run_id = $2 and task_id = any ($3)";
    taskIds = await session.column(inRun, dagId, runId, taskIds);
  }
  return session.call("clear_tasks", {
    ...choice,
    run_id: runId,
    task_ids: taskIds,
    map_indexes: options.mapIndex,
  });
}

/** After a fix, people clear a task and expect the fix to run. */
async function remarkOnOlderCode(session: Session, cleared: Row[]): Promise<void> {
  const [runs = 0] = await session.column<number>(
    `select count(*) from (select distinct * from unnest($1::text[], $2::text[])) as cleared (dag_id, run_id)
     join millrace.dag_runs using (dag_id, run_id) join millrace.dag_versions using (dag_id, dag_version)
     where not is_current`,
    cleared.map((row) => row.dag_id),
    cleared.map((row) => row.run_id),
  );
  if (runs > 0) {
    remark(
      `The DAG's code has changed since ${count(runs, "run")} began. A run keeps its own, unless you clear with --run-on-latest-version.`,
    );
  }
}

function clear(dagId: string, options: ClearOptions): Promise<void> {
  if (options.mapIndex && options.runId === undefined) throw new UsageError("--map-index needs --run-id.");
  return withSession(async (session) => {
    const dags = options.dagRegex
      ? await matchDags(session, pattern(dagId))
      : [await findDag(session, dagId)];
    let hasLooked = false;
    await previewAndChange(session, options, { ask: "Clear", done: "Cleared" }, async (isDryRun) => {
      const perDag: Row[][] = [];
      for (const { dag_id } of dags) {
        perDag.push(
          (await clearInDag(session, dag_id, options, isDryRun)).map((row) => ({ dag_id, ...row })),
        );
      }
      // Once, and before the question if there is one.
      if (!hasLooked && !options.runOnLatestVersion) await remarkOnOlderCode(session, perDag.flat());
      hasLooked = true;
      return perDag.flat();
    });
  });
}

function mark(
  dagId: string,
  taskId: string,
  idOrDate: string,
  state: string,
  options: ChangeOptions,
): Promise<void> {
  return withSession(async (session) => {
    const { mapIndex, upstream, downstream } = options;
    const task = { dag_id: dagId, run_id: await findRun(session, dagId, idOrDate), task_id: taskId };
    // The task that was named is no surprise, so only a mark that spreads is asked about.
    const yes = options.yes ?? !(upstream ?? downstream);
    await previewAndChange(
      session,
      { ...options, yes },
      { ask: `Mark as ${state}`, done: `Marked as ${state}:` },
      (isDryRun) =>
        session.call("mark_task", {
          ...task,
          state,
          map_indexes: mapIndex,
          upstream,
          downstream,
          dry_run: isDryRun,
        }),
    );
  });
}

function setNote(
  dagId: string,
  taskId: string,
  idOrDate: string,
  note: string,
  { mapIndex }: { mapIndex: number },
): Promise<void> {
  return withSession(async (session) => {
    const runId = await findRun(session, dagId, idOrDate);
    await session.call("set_note", {
      dag_id: dagId,
      run_id: runId,
      note,
      task_id: taskId,
      map_index: mapIndex,
    });
    say(`Task ${taskId} ${note ? "has the note" : "has no note"}`);
  });
}

function withChangeOptions(command: Command): Command {
  return command
    .option("--map-index <indexes>", "only these items of a mapped task, such as 0,3", integerList)
    .option("-u, --upstream", "with the tasks upstream")
    .option("-d, --downstream", "with the tasks downstream")
    .option("--dry-run", "list what would change, and change nothing")
    .addOption(yesOption())
    .addOption(outputOption());
}

export function addChangeCommands(tasks: Command): void {
  withChangeOptions(
    tasks
      .command("clear <dag_id>")
      .description("Have tasks run again, in one run, a range of dates or all runs")
      .option("-t, --task-regex <regex>", "only the tasks whose id matches", pattern)
      .addOption(
        new Option("--task-ids <ids>", "only these tasks, such as a,b")
          .argParser(nameList)
          .conflicts("taskRegex"),
      )
      .addOption(new Option("--run-id <id>", "only this run").conflicts(["startDate", "endDate", "dagRegex"]))
      .option("-s, --start-date <date>", "the earliest logical date")
      .option("-e, --end-date <date>", "the latest logical date")
      .option("-f, --only-failed", "only failed and upstream_failed tasks")
      .option("-r, --only-running", "only running tasks")
      .option("-R, --dag-regex", "take every DAG whose id matches dag_id")
      .option("--run-on-latest-version", "run the DAG's latest code instead of the run's own"),
  ).action(clear);

  withChangeOptions(
    tasks
      .command("mark <dag_id> <task_id>")
      .description("Set a task's state, and have the run go on from there")
      .addArgument(runArgument())
      .argument("<state>", "success, failed or skipped", (text) => text.toLowerCase()),
  ).action(mark);

  tasks
    .command("note <dag_id> <task_id>")
    .description("Set the note on a task instance")
    .addArgument(runArgument())
    .argument("<note>", "the text; an empty one removes the note")
    .addOption(mapIndexOption())
    .action(setNote);
}
