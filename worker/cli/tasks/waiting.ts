import type { Command } from "commander";
import { findRunOrPlanned } from "../database/lookups.ts";
import { withSession } from "../database/session.ts";
import { mapIndexOption, plannedRunArgument } from "../input/arguments.ts";
import { type OutputOptions, outputOption, printRows, withFilled } from "../terminal/output.ts";
import { say } from "../terminal/streams.ts";

type Reason = { map_index: number | null; reason: string; message: string };

function findReasons(dagId: string, taskId: string, idOrDate: string, mapIndex: number): Promise<Reason[]> {
  return withSession(async (session) =>
    session.rows<Reason>(
      "select * from millrace.why_waiting($1, $2, $3, $4)",
      dagId,
      await findRunOrPlanned(session, dagId, idOrDate),
      taskId,
      mapIndex < 0 ? null : mapIndex,
    ),
  );
}

function isItem({ map_index }: Reason): boolean {
  return (map_index ?? -1) >= 0;
}

async function whyWaiting(
  dagId: string,
  taskId: string,
  idOrDate: string,
  options: OutputOptions & { mapIndex: number },
): Promise<void> {
  const reasons = await findReasons(dagId, taskId, idOrDate, options.mapIndex);
  const brief = [...(reasons.some(isItem) ? ["map_index"] : []), "reason", "message"];
  await printRows(reasons, options, withFilled(reasons, brief, ["until"]));
}

/** Scripts look for Airflow's first line. */
async function failedDeps(
  dagId: string,
  taskId: string,
  idOrDate: string,
  { mapIndex }: { mapIndex: number },
): Promise<void> {
  const reasons = await findReasons(dagId, taskId, idOrDate, mapIndex);
  const unmet = reasons.filter(({ reason }) => reason !== "running" && reason !== "ended");
  say(unmet.length > 0 ? "Task instance dependencies not met:" : "Task instance dependencies are all met.");
  for (const found of unmet)
    say(`${found.reason}${isItem(found) ? ` [${found.map_index}]` : ""}: ${found.message}`);
}

export function addWaitingCommands(tasks: Command): void {
  const taskCommand = (name: string, description: string): Command =>
    tasks
      .command(`${name} <dag_id> <task_id>`)
      .description(description)
      .addArgument(plannedRunArgument())
      .addOption(mapIndexOption().default(-1, "all"));

  taskCommand("why-waiting", "List what a task waits for").addOption(outputOption()).action(whyWaiting);
  taskCommand("failed-deps", "The same, in the form that Airflow prints").action(failedDeps);
}
