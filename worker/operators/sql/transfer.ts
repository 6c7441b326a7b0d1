// Streams a query's rows into a table, in one transaction.
import { setFlagsFromString } from "node:v8";
import { type Code, defineOperator, type SqlDialect } from "../../index.ts";
import type { Cell, Column } from "./drivers/driver.ts";
import { connectionFor } from "./hook.ts";
import { quoteName, typedName } from "./names.ts";
import { checkParameters, sqlOption } from "./options.ts";
import { Session } from "./session.ts";
import type { SqlParameters, Statement } from "./statements.ts";
import { sizeOf } from "./values.ts";

/** Well under what a statement may have: 32,767 parameters on Redshift, and 4 MB on older MySQL. */
const BATCH = { cells: 4000, size: 500_000 };
const ROWS_BETWEEN_REPORTS = 250_000;

export interface GenericTransferOptions {
  sourceConnId: string;
  /** One query, or the path of a `.sql` file that holds one. */
  sql: Code;
  parameters?: SqlParameters;
  destinationConnId: string;
  destinationTable: string;
  /** The table's columns, in the query's order. Default: by name if all names match, and otherwise by position. */
  targetFields?: readonly string[];
  /** Runs at the destination first, in the same transaction. */
  preoperator?: Code | readonly Code[];
}

function named(name: string, columns: Column[]): Column | undefined {
  const alike = columns.filter((column) => column.name.toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find((column) => column.name === name);
}

function chooseTargets(source: Column[], table: Column[], fields: readonly string[] | undefined): Column[] {
  const list = (columns: Column[]): string => columns.map(({ name }) => name).join(", ");
  const byName = (fields ?? source.map(({ name }) => name)).map((name) => named(name, table));
  if (byName.length === source.length && byName.every((column) => column !== undefined)) return byName;
  const fitsByPosition =
    source.length === table.length && byName.every((column, at) => !column || column === table[at]);
  if (!fields && fitsByPosition) return table;
  throw new Error(
    `The query's columns (${list(source)}) don't line up with the table's (${list(table)}). ` +
      "Give targetFields, with one of the table's columns for each of the query's.",
  );
}

function converter(from: Column, to: Column, dialect: SqlDialect): ((text: string) => Cell) | undefined {
  // PostgreSQL would take the bytes of "1234" for its own binary form of a number.
  if (from.kind === "binary") return /^(integer|float|decimal)$/.test(to.kind) ? (text) => text : undefined;
  if (to.kind === "binary") return (text) => Buffer.from(text);
  if (from.kind === "boolean" && (to.kind === "text" || to.kind === "json"))
    return (text) => String(text === "t");
  if (from.kind === "boolean") return (text) => (text === "t" ? "1" : "0");
  if (from.kind === "bits" && (to.kind === "integer" || to.kind === "decimal"))
    return (text) => String(BigInt(`0b0${text}`));
  if (from.kind === "integer" && to.kind === "bits") return (text) => BigInt(text).toString(2);
  if (from.kind === "instant" && dialect === "mysql") return (text) => text.replace(/\+00$/, "");
  return undefined;
}

/** MySQL commits before and after any change to a table's definition, and counts TRUNCATE as one. */
function checkUndoable(statements: Statement[]): void {
  const firstOther = statements.findIndex(
    ({ text }) => !/^\s*create\s+table\s+if\s+not\s+exists\b/i.test(text),
  );
  const lasting = statements
    .slice(firstOther < 0 ? statements.length : firstOther)
    .find(({ verb }) => !/^(delete|insert|replace|update|select|with|set)$/.test(verb));
  if (!lasting) return;
  throw new Error(
    `MySQL may not be able to roll back the preoperator's ${lasting.verb.toUpperCase()} if the transfer fails. ` +
      "Empty the table with DELETE, or run that statement in a task of its own.",
  );
}

async function copy(source: Session, destination: Session, options: GenericTransferOptions): Promise<number> {
  const { dialect } = destination.driver.lexing;
  const table = typedName(options.destinationTable, dialect);
  const action = `write to ${options.destinationTable}`;
  const [query, another] = source.statements(options.sql, options.parameters) as [Statement, Statement?];
  if (another) throw new Error("The sql of a transfer must be one query.");

  const before = options.preoperator?.length ? destination.statements(options.preoperator) : [];
  if (dialect === "mysql") checkUndoable(before);
  const checkTable = (): Promise<void> =>
    destination.attempt(action, (driver) => driver.requireTransactions(table));
  for (const statement of before) {
    if (statement.verb !== "create") await checkTable();
    await destination.execute(statement, undefined, "run the preoperator");
  }
  await checkTable();
  const { columns: all = [] } = await destination.collect(
    { text: `select * from ${table} where 1 = 0` },
    0,
    action,
  );

  let from: Column[] | undefined;
  let targets: Column[] | undefined;
  let converters: ReturnType<typeof converter>[] = [];
  let batch: Cell[][] = [];
  let [size, count] = [0, 0];
  let writing = Promise.resolve();

  function lineUp(): Column[] {
    if (!from) throw new Error("The sql of a transfer must be a query, which gives rows.");
    const chosen = chooseTargets(from, all, options.targetFields);
    converters = from.map((column, at) => converter(column, chosen[at] as Column, dialect));
    return chosen.map(({ name, kind }) => ({ name: quoteName(name, dialect), kind }));
  }

  async function write(rows: Cell[][]): Promise<void> {
    const columns = (targets ??= lineUp());
    if (rows.length === 0) return;
    for (const [at, convert] of converters.entries()) {
      if (convert) for (const row of rows) if (row[at] != null) row[at] = convert(row[at].toString());
    }
    const range = `rows ${count + 1} to ${count + rows.length}`;
    await destination.attempt(`${action} (${range})`, (driver) => driver.insert(table, columns, rows));
    if ((count % ROWS_BETWEEN_REPORTS) + rows.length >= ROWS_BETWEEN_REPORTS)
      console.log(`Rows so far: ${count + rows.length}`);
    count += rows.length;
  }

  function flush(): Promise<void> {
    const rows = batch;
    [batch, size] = [[], 0];
    return (writing = writing.then(() => write(rows)));
  }

  // With a list of values, even an empty one, MySQL answers in binary, and so doesn't round a FLOAT.
  await source.execute(
    { text: query.text, values: query.values ?? [] },
    {
      onColumns: (columns) => void (from = columns),
      onRow(row) {
        size += sizeOf(row);
        return batch.push(row) * row.length >= BATCH.cells || size >= BATCH.size ? flush() : undefined;
      },
    },
    "copy the query's rows",
  );
  await flush();
  return count;
}

/** V8 answers a long stream of short-lived rows by growing its young generation, by over 100 MB. */
async function withSteadyHeap<Value>(work: () => Promise<Value>): Promise<Value> {
  setFlagsFromString("--semi-space-growth-factor=1");
  return work().finally(() => setFlagsFromString("--semi-space-growth-factor=2"));
}

/** Copies a query's rows into a table of any database: all of them, or none. Its XCom is their number. */
export const genericTransfer = defineOperator<GenericTransferOptions, number>({
  name: "genericTransfer",
  options: {
    sourceConnId: { kind: "text", required: true },
    sql: { ...sqlOption("sourceConnId"), kind: "text", required: true },
    parameters: { kind: "any" },
    destinationConnId: { kind: "text", required: true },
    destinationTable: { kind: "text", required: true },
    targetFields: { kind: "texts", knownAs: ["insertArgs", "columns"] },
    preoperator: sqlOption("destinationConnId"),
  },
  validate(options) {
    checkParameters(options);
    if (typeof options.targetFields === "string") throw new Error("targetFields must be a list.");
  },
  async execute(options) {
    const from = await connectionFor({ connId: options.sourceConnId });
    const to = await connectionFor({ connId: options.destinationConnId });
    const count = await Session.use(to, (destination) =>
      Session.use(from, async (source) => {
        for (const session of [source, destination])
          await session.attempt("prepare", (driver) => driver.prepareTransfer());
        return destination.transaction(() => withSteadyHeap(() => copy(source, destination, options)));
      }),
    );
    console.log(`Rows copied to ${options.destinationTable}: ${count}`);
    return count;
  },
});
