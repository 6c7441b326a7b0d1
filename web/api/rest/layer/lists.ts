// A page with its total, by the quickest way that the resource's shortcuts allow.
import { sql } from "kysely";
import type { Db } from "../../../../db/client/connect.ts";
import { type VisibleDags, visibleDagsQuery } from "../../visible-dags.ts";
import { type Condition, conditionsOf, type Filters, implicationsOf } from "./filters.ts";
import { type Key, matching, withoutWildcards } from "./paths.ts";
import {
  collection,
  column,
  count,
  items,
  page,
  type Paging,
  requireOwners,
  type Resource,
  rowsOf,
  sizeOf,
} from "./resource.ts";

/** Finds where the page ends by the first sort column alone, so that the joins are made only for the rows up to there. */
function upToPageEnd(of: Resource, conditions: Condition[], paging: Paging): Condition[] {
  const [first = ""] = paging.order_by ?? [];
  const name = of.taskHistory?.ownColumns.find((each) => each === first.replace(/^-/, ""));
  if (!name) return [];
  const value = sql.ref(`x.${name}`);
  const [within, direction] = first === name ? [sql`<=`, sql`asc`] : [sql`>=`, sql`desc`];
  const end = sql`select ${value} ${rowsOf(of.from, conditions)}
    order by 1 ${direction} limit 1 offset ${sizeOf(paging) + (paging.offset ?? 0)}`;
  // A null on either side rules nothing out.
  return [sql`(${value} ${within} (${end})) is not false`];
}

/** `expected` is how many items the page has if it is whole. */
async function quickItems(
  db: Db,
  of: Resource,
  conditions: Condition[],
  paging: Paging,
  expected: number,
  foremost?: string,
): Promise<string[]> {
  if (foremost && !paging.order_by?.length) {
    const found = await items(db, of, [...conditions, sql.raw(foremost)], paging);
    if (found.length >= expected) return found;
  }
  return items(db, of, [...conditions, ...upToPageEnd(of, conditions, paging)], paging);
}

export async function list(
  db: Db,
  of: Resource,
  conditions: Condition[],
  paging: Paging = {},
  foremost?: string,
): Promise<string> {
  const { offset = 0 } = paging;
  const found = await quickItems(db, of, conditions, paging, sizeOf(paging), foremost);
  const isLastPage = found.length < sizeOf(paging) && (found.length > 0 || offset === 0);
  return collection(of, found, isLastPage ? offset + found.length : await count(db, of, conditions));
}

/** Reads the rows once, for both the page's keys and the total. */
async function listInOnePass(
  db: Db,
  of: Resource,
  key: string,
  conditions: Condition[],
  paging: Paging,
): Promise<string> {
  const { rows } = await sql<{ key: string; total: string }>`
    select ${sql.raw(key)} as key, count(*) over () as total ${page(of, conditions, paging)}`.execute(db);
  if (!rows[0])
    return collection(of, [], paging.offset || paging.limit === 0 ? await count(db, of, conditions) : 0);
  const chosen = sql`${sql.raw(key)} = any (${rows.map((row) => row.key)})`;
  const found = await items(db, of, [...conditions, chosen], { order_by: paging.order_by });
  return collection(of, found, Number(rows[0].total));
}

async function inVisibleDags(db: Db): Promise<Condition[]> {
  const [ids] = await column<VisibleDags["ids"]>(db, sql.raw(visibleDagsQuery));
  return ids ? [sql`x.dag_id = any (${ids})`] : [];
}

interface TalliedSearch {
  tally: string;
  foremost?: string;
  conditions: Condition[];
  /** These narrow the rows alone, since the tally lacks their columns. */
  implied: Condition[];
}

/** Asks the tally first, which also tells if there is nothing to look for, or only one DAG to look in. */
async function talliedList(
  db: Db,
  of: Resource,
  { tally, foremost, conditions, implied }: TalliedSearch,
  paging: Paging,
): Promise<string> {
  const { rows } = await sql<{ total: string | null; onlyDag: string | null }>`
    select sum(x.count) as total, case when min(x.dag_id) = max(x.dag_id) then min(x.dag_id) end as "onlyDag"
    ${rowsOf(tally, conditions)}`.execute(db);
  const [total, onlyDag] = [Number(rows[0]?.total), rows[0]?.onlyDag];
  const expected = Math.min(sizeOf(paging), total - (paging.offset ?? 0));
  const narrowed = [...conditions, ...implied, ...matching({ dag_id: onlyDag ?? undefined })];
  // With nothing to find, the query still refuses a wrong order.
  const found = await (expected > 0
    ? quickItems(db, of, narrowed, paging, expected, foremost)
    : items(db, of, [sql`false`], paging));
  return collection(of, found, total);
}

/** A list of what belongs to `params`. When that is nothing, its owner may be missing too. */
export async function listWithin(
  db: Db,
  of: Resource,
  params: Key,
  filters: Filters,
  given: Paging & Record<string, unknown>,
): Promise<string> {
  const key = withoutWildcards(params);
  const conditions = [...matching(key), ...conditionsOf(filters, given)];
  const implied = implicationsOf(filters, given);
  const used = [...Object.keys(key), ...Object.keys(filters).filter((name) => given[name] !== undefined)];
  const shortcuts = key.dag_run_id === undefined ? of.taskHistory : undefined;
  const { tally, foremost } = shortcuts ?? {};
  if (key.dag_id !== undefined && used.length === 1) {
    const leading = shortcuts?.leading(key.dag_id, given.order_by ?? [], sizeOf(given) + (given.offset ?? 0));
    if (leading) implied.push(leading);
  }
  if (of.runList && key.dag_id === undefined) implied.push(...(await inVisibleDags(db)));

  const firstOrder = given.order_by?.[0]?.replace(/^-/, "");
  let reply: string;
  if (tally && used.every((name) => tally.parameters.includes(name)))
    reply = await talliedList(db, of, { tally: tally.from, foremost, conditions, implied }, given);
  else if (of.runList?.unindexed.some((name) => name === firstOrder || used.includes(name)))
    reply = await listInOnePass(db, of, of.runList.key, [...conditions, ...implied], given);
  else reply = await list(db, of, [...conditions, ...implied], given, foremost);
  if (reply === collection(of, [])) await requireOwners(db, key);
  return reply;
}
