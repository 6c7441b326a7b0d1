import type { Command } from "commander";
import { findDag, findRun } from "./database/lookups.ts";
import { withSession } from "./database/session.ts";
import { mapIndexOption, runArgument } from "./input/arguments.ts";
import { addListings } from "./records.ts";
import { addChangeCommands } from "./tasks/change.ts";
import { addHoldCommands } from "./tasks/holds.ts";
import { findInstance } from "./tasks/instance.ts";
import { addLogsCommand } from "./tasks/logs.ts";
import { addWaitingCommands } from "./tasks/waiting.ts";
import { type Format, type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { say } from "./terminal/streams.ts";
import { addTaskTrials } from "./trials.ts";

function list(dagId: string, { output }: { output?: Format }): Promise<void> {
  return withSession(async (session) => {
    await findDag(session, dagId);
    const tasks = await session.rows<{ task_id: string }>(
      `select * from millrace.tasks where dag_id = $1 and is_current order by task_id collate "C"`,
      dagId,
    );
    if (output)
      await printRows(tasks, { output }, ["task_id", "operator", "trigger_rule", "pool", "queue", "retries"]);
    else for (const task of tasks) say(task.task_id);
  });
}

function printState(
  dagId: string,
  taskId: string,
  idOrDate: string,
  { mapIndex }: { mapIndex: number },
): Promise<void> {
  return withSession(async (session) => {
    const runId = await findRun(session, dagId, idOrDate);
    say((await findInstance(session, { dagId, runId, taskId, mapIndex })).state ?? "None");
  });
}

function listStates(dagId: string, idOrDate: string, options: OutputOptions): Promise<void> {
  return withSession(async (session) => {
    const instances = await session.rows(
      "select * from millrace.task_instances where dag_id = $1 and run_id = $2 order by start_date, task_id, map_index",
      dagId,
      await findRun(session, dagId, idOrDate),
    );
    await printRows(instances, options, [
      "task_id",
      "map_index",
      "state",
      "try_number",
      "start_date",
      "end_date",
    ]);
  });
}

export function registerTasks(program: Command): void {
  const tasks = program.command("tasks").description("Inspect, hold, clear, mark and try out tasks");

  tasks
    .command("list <dag_id>")
    .description("List a DAG's task ids, or with -o its tasks in full")
    .addOption(outputOption().default(undefined))
    .action(list);

  tasks
    .command("state <dag_id> <task_id>")
    .description("Print a task instance's state")
    .addArgument(runArgument())
    .addOption(mapIndexOption())
    .action(printState);

  tasks
    .command("states-for-dag-run <dag_id>")
    .description("List the task instances of a run")
    .addArgument(runArgument())
    .addOption(outputOption())
    .action(listStates);

  addListings(tasks, "tasks");
  addLogsCommand(tasks);
  addWaitingCommands(tasks);
  addHoldCommands(tasks);
  addChangeCommands(tasks);
  addTaskTrials(tasks);
}
