import type { Command } from "commander";
import { findRun } from "./database/lookups.ts";
import { type Session, withSession } from "./database/session.ts";
import { mapIndexOption, runArgument } from "./input/arguments.ts";
import { jsonText } from "./input/json.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { printText, say } from "./terminal/streams.ts";

interface XcomName {
  dag_id: string;
  run_id: string;
  task_id: string;
  key: string;
  map_index: number;
}

/** A command about one XCom. `value` is its last argument, if it takes one. */
function addCommand(
  xcoms: Command,
  name: string,
  act: (session: Session, xcom: XcomName, value: string) => Promise<void>,
): Command {
  const command = xcoms
    .command(`${name} <dag_id> <task_id>`)
    .addArgument(runArgument())
    .option("-k, --key <key>", "which of the task's XComs", "return_value")
    .addOption(mapIndexOption());
  return command.action(() =>
    withSession(async (session) => {
      const [dag_id, task_id, idOrDate, value] = command.processedArgs as [string, string, string, string];
      const { key, mapIndex } = command.opts<{ key: string; mapIndex: number }>();
      const run_id = await findRun(session, dag_id, idOrDate);
      await act(session, { dag_id, run_id, task_id, key, map_index: mapIndex }, value);
    }),
  );
}

export function registerXcoms(program: Command): void {
  const xcoms = program.command("xcoms").description("Show and change what tasks returned or pushed");

  xcoms
    .command("list <dag_id>")
    .description("List a run's XComs")
    .addArgument(runArgument())
    .addOption(outputOption())
    .action((dagId: string, idOrDate: string, options: OutputOptions) =>
      withSession(async (session) => {
        const rows = await session.rows(
          `select task_id, map_index, key, value from millrace.xcoms where dag_id = $1 and run_id = $2 order by 1, 2, 3`,
          dagId,
          await findRun(session, dagId, idOrDate),
        );
        await printRows(rows, options);
      }),
    );

  addCommand(xcoms, "get", async (session, { dag_id, run_id, task_id, key, map_index }) => {
    const { value } = await session.one<{ value: string }>(
      `The task '${task_id}' has no XCom '${key}' in this run. See \`millrace xcoms list\`.`,
      "select value::text from millrace.xcoms where (dag_id, run_id, task_id, key, map_index) = ($1, $2, $3, $4, $5)",
      ...[dag_id, run_id, task_id, key, map_index],
    );
    await printText(value);
  }).description("Print one as JSON");

  addCommand(xcoms, "set", async (session, xcom, value) => {
    await session.call("set_xcom", { ...xcom, value });
    say(`XCom ${xcom.key} set`);
  })
    .description("Create or replace one")
    .argument("<json>", "its value; text needs double quotes", jsonText);

  addCommand(xcoms, "delete", async (session, xcom) => {
    await session.call("delete_xcom", xcom);
    say(`XCom ${xcom.key} deleted`);
  }).description("Delete one");
}
