import type { Command } from "commander";
import { findDag, findRunOrPlanned } from "../database/lookups.ts";
import { type Session, withSession } from "../database/session.ts";
import { plannedRunArgument, reasonOption } from "../input/arguments.ts";
import { oneOf } from "../input/values.ts";
import { UsageError } from "../terminal/failure.ts";
import { type OutputOptions, outputOption, printRows } from "../terminal/output.ts";
import { say } from "../terminal/streams.ts";

interface HoldOptions {
  allRuns?: boolean;
  reason?: string;
  outcome?: string;
}

interface Target {
  dag_id: string;
  run_id: string | null;
  task_id: string;
}

function list(dagId: string | undefined, options: OutputOptions): Promise<void> {
  return withSession(async (session) => {
    if (dagId !== undefined) await findDag(session, dagId);
    const holds = await session.rows(
      "select * from millrace.holds where $1::text is null or dag_id = $1 order by dag_id, task_id, run_id nulls first",
      dagId,
    );
    await printRows(holds, options, [
      "dag_id",
      "task_id",
      "run_id",
      "action",
      "outcome",
      "username",
      "reason",
    ]);
  });
}

export function addHoldCommands(tasks: Command): void {
  function holdCommand(
    name: string,
    description: string,
    done: string,
    change: (session: Session, target: Target, options: HoldOptions) => Promise<unknown>,
  ): Command {
    return tasks
      .command(`${name} <dag_id> <task_id>`)
      .description(description)
      .addArgument(plannedRunArgument().argOptional())
      .option("--all-runs", "in every run, instead of one")
      .action((dagId: string, taskId: string, idOrDate: string | undefined, options: HoldOptions) => {
        // A forgotten argument must not reach every run.
        if ((idOrDate === undefined) !== (options.allRuns === true))
          throw new UsageError("Give either a run or --all-runs.");
        return withSession(async (session) => {
          const runId = idOrDate === undefined ? null : await findRunOrPlanned(session, dagId, idOrDate);
          await change(session, { dag_id: dagId, run_id: runId, task_id: taskId }, options);
          say(`Task ${taskId} ${done} in ${runId ?? "every run"}`);
        });
      });
  }

  holdCommand(
    "hold",
    "Keep a task from starting, while other branches go on",
    "held",
    (session, target, { reason }) => session.call("hold_task", { ...target, reason }),
  ).addOption(reasonOption());

  holdCommand(
    "skip",
    "Have a task end without running when its turn comes",
    "set to be skipped",
    (session, target, { reason, outcome }) => session.call("skip_task", { ...target, reason, outcome }),
  )
    .addOption(reasonOption())
    .option(
      "--outcome <state>",
      "skipped, or success so that the tasks downstream run",
      oneOf("skipped", "success"),
      "skipped",
    );

  holdCommand(
    "release",
    "Lift a hold or a skip, or let one run by a standing one",
    "released",
    (session, target) => session.call("release_task", target),
  );

  tasks
    .command("holds [dag_id]")
    .description("List the holds and skips of a DAG, or of all")
    .addOption(outputOption())
    .action(list);
}
