// The runs that are yet to be made, and changes to single ones.
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { findDag, findRunOrPlanned, readDate } from "../database/lookups.ts";
import { type Session, withSession } from "../database/session.ts";
import { plannedRunArgument, reasonOption } from "../input/arguments.ts";
import { integerFrom } from "../input/values.ts";
import { UsageError } from "../terminal/failure.ts";
import { type OutputOptions, outputOption, printRows, withFilled } from "../terminal/output.ts";
import { count, remark, say } from "../terminal/streams.ts";

const PLANNING_SECONDS = 20;
const POLL_MS = 200;

interface UpcomingOptions extends OutputOptions {
  until?: string;
  limit?: number;
}

interface ReasonOptions {
  reason?: string;
}

async function planAhead(session: Session, dagId: string, until: string): Promise<void> {
  const end = performance.now() + PLANNING_SECONDS * 1000;
  while (!(await session.call("plan_ahead", { dag_id: dagId, until }))) {
    if (performance.now() > end)
      throw new Error(
        `No scheduler planned that far within ${PLANNING_SECONDS} seconds. See \`millrace health\`.`,
      );
    await sleep(POLL_MS);
  }
}

function upcoming(dagId: string | undefined, options: UpcomingOptions): Promise<void> {
  if (options.until !== undefined && dagId === undefined) throw new UsageError("--until needs a DAG.");
  return withSession(
    async (session) => {
      const dag = dagId === undefined ? undefined : await findDag(session, dagId);
      const until = await readDate(session, options.until, dag);
      if (dag && until && !dag.is_paused) await planAhead(session, dag.dag_id, until);
      const runs = await session.rows(
        `select * from millrace.upcoming_runs where ($1::text is null or dag_id = $1) and run_at <= $2
       order by run_at, dag_id limit $3`,
        dagId,
        until ?? "infinity",
        options.limit,
      );
      const brief = ["dag_id", "run_id", "run_at", "state"];
      await printRows(runs, options, withFilled(runs, brief, ["original_run_at", "changed_by", "reason"]));
      if (dag?.is_paused) remark("The DAG is paused.");
    },
    options.until === undefined ? "borrow" : "refuse",
  );
}

function nextExecution(dagId: string, { numExecutions }: { numExecutions: number }): Promise<void> {
  return withSession(async (session) => {
    const dag = await findDag(session, dagId);
    const dates = await session.column(
      "select logical_date from millrace.upcoming_runs where dag_id = $1 and state <> 'skipped' order by run_at limit $2",
      dagId,
      numExecutions,
    );
    (dates.length > 0 ? dates : ["None"]).forEach(say);
    if (dag.is_paused) remark("The DAG is paused.");
    else if (dates.length < numExecutions)
      remark(
        dates.length === 0
          ? "No run is planned."
          : `Only ${count(dates.length, "run")} can be shown: a scheduler plans at most 16 ahead, or until the schedule ends. \`millrace dags upcoming --until\` has it plan further.`,
      );
  });
}

/** `change` returns what became of the run. */
function changePlan(
  dagId: string,
  idOrDate: string,
  change: (session: Session, run: { dag_id: string; run_id: string }) => Promise<string>,
): Promise<void> {
  return withSession(async (session) => {
    const runId = await findRunOrPlanned(session, dagId, idOrDate);
    say(`Run ${runId} ${await change(session, { dag_id: dagId, run_id: runId })}`);
  });
}

export function addPlanCommands(dags: Command): void {
  const planCommand = (name: string, description: string): Command =>
    dags.command(`${name} <dag_id>`).description(description).addArgument(plannedRunArgument());

  dags
    .command("upcoming [dag_id]")
    .description("List the planned runs of a DAG, or of all, the next first")
    .option("--until <date>", "those that start by then, which a scheduler is asked to plan")
    .option("--limit <count>", "at most this many", integerFrom(1))
    .addOption(outputOption())
    .action(upcoming);

  dags
    .command("next-execution <dag_id>")
    .description("Print the logical date of the next scheduled run")
    .option("-n, --num-executions <count>", "how many runs", integerFrom(1), 1)
    .action(nextExecution);

  planCommand("skip-run", "Leave out one planned run")
    .addOption(reasonOption())
    .action((dagId: string, idOrDate: string, { reason }: ReasonOptions) =>
      changePlan(dagId, idOrDate, async (session, run) => {
        await session.call("skip_run", { ...run, reason });
        return "will be skipped";
      }),
    );

  planCommand("move-run", "Start one planned run at another time, for the same interval")
    .argument("<time>", "when it starts; without an offset, in the DAG's time zone")
    .addOption(reasonOption())
    .action((dagId: string, idOrDate: string, time: string, { reason }: ReasonOptions) =>
      changePlan(dagId, idOrDate, async (session, run) => {
        const runAt = (await readDate(session, time, await findDag(session, dagId))) ?? null;
        await session.call("move_run", { ...run, run_at: runAt, reason });
        return `will start at ${runAt}`;
      }),
    );

  planCommand("restore-run", "Undo the skip or move of a planned run").action(
    (dagId: string, idOrDate: string) =>
      changePlan(dagId, idOrDate, async (session, run) => {
        await session.call("restore_run", run);
        return "is back on its schedule";
      }),
  );
}
