import { type Command, Option } from "commander";
import { noSuchDag } from "../database/lookups.ts";
import { withSession } from "../database/session.ts";
import { columnsOption } from "../input/arguments.ts";
import { EXIT_FAILURE } from "../terminal/failure.ts";
import {
  chooseColumns,
  type OutputOptions,
  outputOption,
  printDetails,
  printRows,
  type Row,
} from "../terminal/output.ts";
import { count, remark } from "../terminal/streams.ts";
import { withLoadedDags } from "../trials.ts";

interface ListOptions extends OutputOptions {
  local?: boolean;
  columns?: string[];
}

/** With the names that Airflow gives to two of the columns. */
const DAGS = "select *, filename as fileloc, array_remove(array[owner], null) as owners from millrace.dags";
const IMPORT_ERRORS = `select filename as filepath, line, message as error, source_filename, stack_trace
  from millrace.import_errors order by filename`;
const BRIEF = ["dag_id", "fileloc", "owners", "is_paused", "schedule", "next_run_at"];

function localOption(): Option {
  return new Option("-l, --local", "read the DAGs folder now, instead of the database");
}

function withCatalog(
  isLocal: boolean | undefined,
  use: (read: (text: string) => Promise<Row[]>) => Promise<void>,
): Promise<void> {
  if (!isLocal) return withSession((session) => use((text) => session.rows(text)));
  return withLoadedDags(undefined, (loaded) =>
    use(async (text) => {
      const rows = await loaded.query<{ row: Row }>(`select row_to_json(found) as row from (${text}) found`);
      return rows.map(({ row }) => row);
    }),
  );
}

function list(options: ListOptions): Promise<void> {
  return withCatalog(options.local, async (read) => {
    const dags = await read(`${DAGS} where not is_removed order by dag_id`);
    await printRows(chooseColumns(dags, options.columns), options, options.columns ?? BRIEF);
    const failed = (await read("select from millrace.import_errors")).length;
    if (failed > 0)
      remark(`${count(failed, "file")} did not load. See \`millrace dags list-import-errors\`.`);
    else if (dags.length === 0 && !options.local)
      remark("A scheduler loads the DAGs folder, and so does `millrace dags reserialize`.");
  });
}

function listImportErrors(options: ListOptions): Promise<void> {
  return withCatalog(options.local, async (read) => {
    const errors = await read(IMPORT_ERRORS);
    await printRows(errors, options, ["filepath", "line", "error"]);
    if (errors.length > 0) process.exitCode = EXIT_FAILURE;
  });
}

export function addCatalogCommands(dags: Command): void {
  dags
    .command("list")
    .description("List the DAGs")
    .addOption(columnsOption())
    .addOption(localOption())
    .addOption(outputOption())
    .action(list);

  dags
    .command("list-import-errors")
    .description("List the files that did not load; exits with 1 if there are any")
    .addOption(localOption())
    .addOption(outputOption())
    .action(listImportErrors);

  dags
    .command("details <dag_id>")
    .description("Show all that is known of a DAG")
    .addOption(outputOption())
    .action((dagId: string, options: OutputOptions) =>
      withSession(async (session) =>
        printDetails(await session.one(noSuchDag(dagId), `${DAGS} where dag_id = $1`, dagId), options),
      ),
    );
}
