import type { Command } from "commander";
import { isDate } from "../../sdk/schedule/moments.ts";
import { findDag, findRun, lookUpRun, noSuchRun, readDate } from "../database/lookups.ts";
import { type Session, withSession } from "../database/session.ts";
import { runArgument } from "../input/arguments.ts";
import { integerFrom, oneOf } from "../input/values.ts";
import { confirm, yesOption, type YesOptions } from "../terminal/confirm.ts";
import { type OutputOptions, outputOption, printRows, withFilled } from "../terminal/output.ts";
import { say } from "../terminal/streams.ts";

interface ListOptions extends OutputOptions {
  backfill: boolean;
  state?: string;
  startDate?: string;
  endDate?: string;
  limit?: number;
}

function listRuns(dagId: string | undefined, options: ListOptions): Promise<void> {
  return withSession(async (session) => {
    const dag = dagId === undefined ? undefined : await findDag(session, dagId);
    const runs = await session.rows(
      `select *, array(
         select kind from millrace.late_runs l where (l.dag_id, l.run_id) = (r.dag_id, r.run_id) order by raised_at
       ) as late
       from millrace.dag_runs r
       where ($1::text is null or dag_id = $1) and ($2::text is null or state = $2) and ($3 or run_type <> 'backfill')
         and logical_date between $4 and $5
       order by logical_date desc, queued_at desc limit $6`,
      dagId,
      options.state,
      options.backfill,
      (await readDate(session, options.startDate, dag)) ?? "-infinity",
      (await readDate(session, options.endDate, dag)) ?? "infinity",
      options.limit,
    );
    const brief = ["dag_id", "run_id", "state", "logical_date", "start_date", "end_date"];
    await printRows(runs, options, withFilled(runs, brief, ["expected_end", "late"]));
  });
}

function listLate(dagId: string | undefined, options: OutputOptions & { all?: boolean }): Promise<void> {
  return withSession(async (session) => {
    if (dagId !== undefined) await findDag(session, dagId);
    const alarms = await session.rows(
      "select * from millrace.late_runs where ($1::text is null or dag_id = $1) and ($2 or is_open) order by raised_at desc",
      dagId,
      options.all === true,
    );
    await printRows(
      alarms,
      options,
      withFilled(alarms, ["dag_id", "run_id", "kind", "message"], ["outcome"]),
    );
  });
}

/** As Airflow prints it: `None` for a date without a run, and the conf after the state. */
function printState(dagId: string, idOrDate: string): Promise<void> {
  return withSession(async (session) => {
    const runId = await lookUpRun(session, dagId, idOrDate);
    if (runId === undefined && !isDate(idOrDate)) throw new Error(noSuchRun(dagId, idOrDate));
    const [state = "None"] = await session.column(
      "select concat_ws(', ', state, nullif(conf::text, '{}')) from millrace.dag_runs where dag_id = $1 and run_id = $2",
      dagId,
      runId,
    );
    say(state);
  });
}

/** Does something to one run, and says that it is `done`. */
function changeRun(
  dagId: string,
  idOrDate: string,
  done: string,
  change: (session: Session, run: { dag_id: string; run_id: string }) => Promise<unknown>,
): Promise<void> {
  return withSession(async (session) => {
    const runId = await findRun(session, dagId, idOrDate);
    await change(session, { dag_id: dagId, run_id: runId });
    say(`Run ${runId} ${done}`);
  });
}

export function addRunCommands(dags: Command): void {
  const runCommand = (name: string, description: string): Command =>
    dags.command(`${name} <dag_id>`).description(description).addArgument(runArgument());

  dags
    .command("list-runs [dag_id]")
    .description("List the runs of a DAG, or of all, the latest first")
    .option(
      "--state <state>",
      "only queued, running, success or failed",
      oneOf("queued", "running", "success", "failed"),
    )
    .option("-s, --start-date <date>", "the earliest logical date")
    .option("-e, --end-date <date>", "the latest logical date")
    .option("--no-backfill", "leave out backfills' runs")
    .option("--limit <count>", "at most this many", integerFrom(1))
    .addOption(outputOption())
    .action(listRuns);

  dags
    .command("list-late [dag_id]")
    .description("List the runs of a DAG, or of all, that are late now")
    .option("--all", "also those that were late earlier")
    .addOption(outputOption())
    .action(listLate);

  runCommand("state", "Print a run's state").action(printState);

  runCommand("cancel", "Stop a run, which ends as failed").action((dagId: string, idOrDate: string) =>
    changeRun(dagId, idOrDate, "cancelled", (session, run) => session.call("cancel_run", run)),
  );

  runCommand("mark", "Set a run's state")
    .argument("<state>", "success or failed", (text) => text.toLowerCase())
    .action((dagId: string, idOrDate: string, state: string) =>
      changeRun(dagId, idOrDate, `marked as ${state}`, (session, run) =>
        session.call("mark_run", { ...run, state }),
      ),
    );

  runCommand("note", "Set the note on a run")
    .argument("<note>", "the text; an empty one removes the note")
    .action((dagId: string, idOrDate: string, note: string) =>
      changeRun(dagId, idOrDate, note ? "has the note" : "has no note", (session, run) =>
        session.call("set_note", { ...run, note }),
      ),
    );

  runCommand("delete-run", "Delete a run with its tries, logs and XComs")
    .addOption(yesOption())
    .action((dagId: string, idOrDate: string, options: YesOptions) =>
      changeRun(dagId, idOrDate, "deleted", async (session, run) => {
        await confirm(options, `Delete the run ${run.run_id} with its logs and XComs?`);
        await session.call("delete_run", run);
      }),
    );
}
