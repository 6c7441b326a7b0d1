import { z } from "@hono/zod-openapi";
import { type RawBuilder, sql } from "kysely";
import type { Db } from "../../../../db/client/connect.ts";
import { Refusal } from "./errors.ts";
import { type Field, type Fields, object } from "./fields.ts";
import type { Condition } from "./filters.ts";
import { describeKey, type Key, matching } from "./paths.ts";

export const largestPage = 1000;

interface Description {
  /** For messages, such as "task instance". */
  noun: string;
  /** The name of the list in a reply. */
  plural: string;
  /** The view, which fields and filters call `x`. */
  from: string;
  /** Fields by name, or the one value that each item is. */
  fields: Fields | [Field];
  /** The default order, which also breaks every tie, so that pages neither overlap nor skip. */
  order: string;
  /** What `order_by` takes besides the fields. */
  orderings?: Record<string, string>;
  /** For an order of one of these names alone, what breaks ties before the default order does. */
  tieBreakers?: Record<string, string>;
  /** Shortcuts for a list of runs, which may span the whole history. */
  runList?: {
    /** A number that is unique to each row. */
    key: string;
    /** Filters and orders that no index serves, so that a page and its total would each read every row. */
    unindexed: string[];
  };
  /** Shortcuts for a list of task instances that names no run, and so may span the whole history. */
  taskHistory?: {
    /** Holds for the rows that come first in the default order. They are tried alone, since an index can order them. */
    foremost: string;
    /** A view with a `count` for each group of rows. It gives the total while only these parameters are given. */
    tally: { from: string; parameters: string[] };
    /** Columns that can be sorted without the view's joins. */
    ownColumns: string[];
    /** Holds for the first `rows` of a DAG's whole list in this order, and is quick to search by. */
    leading(dagId: string, orderBy: string[], rows: number): Condition | undefined;
  };
}

export interface Resource extends Description {
  shown: string;
  schema: z.ZodType;
  listSchema: z.ZodType;
}

export interface Paging {
  limit?: number;
  offset?: number;
  order_by?: string[];
}

export function resource(description: Description): Resource {
  const { noun, plural, fields } = description;
  const item = Array.isArray(fields) ? fields[0] : object(fields);
  const name = noun.replace(/(?:^| )(.)/g, (_, first: string) => first.toUpperCase());
  const schema = item.schema.openapi(name);
  const listSchema = z
    .strictObject({ [plural]: z.array(schema), total_entries: z.int() })
    .openapi(`${name}Collection`);
  return { ...description, shown: item.shown, schema, listSchema };
}

/** The first column of each row. */
export async function column<Value>(db: Db, query: RawBuilder<unknown>): Promise<Value[]> {
  const { rows } = await query.execute(db);
  return rows.map((row) => Object.values(row as object)[0] as Value);
}

export const rowsOf = (from: string, conditions: Condition[]): RawBuilder<unknown> =>
  sql`from ${sql.raw(from)} x where ${sql.join([sql`true`, ...conditions], sql` and `)}`;

function orderOf({ fields, orderings, order, tieBreakers }: Resource, names: string[] = []): string {
  if (names.length === 0) return order;
  const known = new Map(Object.entries({ id: order.split(", ")[0], ...orderings }));
  for (const [name, { value }] of Object.entries(Array.isArray(fields) ? {} : fields)) {
    if (value && !orderings?.[name]) known.set(name, value);
  }
  const terms = names.map((name) => {
    const value = known.get(name.replace(/^-/, ""));
    if (!value)
      throw new Refusal(400, `Can't order by '${name}'. Choose from ${[...known.keys()].join(", ")}.`);
    return `${value}${name.startsWith("-") ? " desc" : ""}`;
  });
  const own = Object.entries(tieBreakers ?? {}).find(([name]) => name === names.join().replace(/^-/, ""));
  const ties = [...(own ? [own[1]] : []), ...order.split(", ")];
  return [...terms, ...(names[0]?.startsWith("-") ? ties.map((term) => `${term} desc`) : ties)].join(", ");
}

/** Each item as the JSON that PostgreSQL wrote. It is never parsed here, so no number is rounded. */
export function items(db: Db, of: Resource, conditions: Condition[], paging: Paging = {}): Promise<string[]> {
  return column(db, sql`select to_json(${sql.raw(of.shown)})::text ${page(of, conditions, paging)}`);
}

/** What follows the select list in the query for one page. */
export function page(
  of: Resource,
  conditions: Condition[],
  { limit, offset, order_by }: Paging,
): RawBuilder<unknown> {
  const rows = sql`${rowsOf(of.from, conditions)} order by ${sql.raw(orderOf(of, order_by))}`;
  const cut = limit === undefined ? rows : sql`${rows} limit ${sql.lit(Math.min(limit, largestPage))}`;
  return offset ? sql`${cut} offset ${offset}` : cut;
}

export async function count(db: Db, of: Resource, conditions: Condition[]): Promise<number> {
  return Number(await column(db, sql`select count(*) ${rowsOf(of.from, conditions)}`));
}

export const collection = (of: Resource, found: string[], total = found.length): string =>
  `{"${of.plural}":[${found.join(",")}],"total_entries":${total}}`;

export const sizeOf = ({ limit = Infinity }: Paging): number => Math.min(limit, largestPage);

export const notFound = (noun: string, key: Key): Refusal =>
  new Refusal(404, `There is no ${noun} with ${describeKey(key)}`);

export async function one(db: Db, of: Resource, key: Key, conditions: Condition[] = []): Promise<string> {
  const [found] = await items(db, of, [...matching(key), ...conditions], { limit: 1 });
  if (found === undefined) throw notFound(of.noun, key);
  return found;
}

export async function exists(db: Db, from: string, key: Key): Promise<boolean> {
  return (await column(db, sql`select true ${rowsOf(from, matching(key))} limit 1`)).length > 0;
}

/** A 404 for the first of a DAG, its run and their task that the caller can't see. */
export async function requireOwners(db: Db, { dag_id, dag_run_id, task_id }: Key): Promise<void> {
  const owners: [id: string | undefined, noun: string, from: string, key: Key][] = [
    [dag_id, "DAG", "millrace.dags", { dag_id }],
    [dag_run_id, "run", "millrace.dag_runs", { dag_id, dag_run_id }],
    [task_id, "task", "millrace.tasks", { dag_id, task_id }],
  ];
  for (const [id, noun, from, key] of owners) {
    if (id !== undefined && !(await exists(db, from, key))) throw notFound(noun, key);
  }
}
