import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import type { Db } from "../../../../db/client/connect.ts";
import { columns, dictionary, int, object, orNull, string, time } from "../layer/fields.ts";
import { integer, optional } from "../layer/inputs.ts";
import type { Key } from "../layer/paths.ts";
import { collection, column, resource } from "../layer/resource.ts";
import { route } from "../layer/route.ts";
import { instancePath, mapIndex } from "./instances.ts";

const particulars = { details: dictionary("x.details"), until: orNull(time("x.until")) };

const reasons = resource({
  noun: "waiting reason",
  plural: "reasons",
  from: "millrace.why_waiting",
  fields: { map_index: int("x.map_index"), ...columns(string, "reason", "message"), ...particulars },
  order: "x.ordinality",
});

const dependency = object({ name: string("x.reason"), reason: string("x.message"), ...particulars });
const dependencyList = z
  .strictObject({ dependencies: z.array(dependency.schema) })
  .openapi("TaskDependencyCollection");

function read(db: Db, shown: string, key: Key, leftOut: string[] = []): Promise<string[]> {
  return column(
    db,
    sql`select to_json(${sql.raw(shown)})::text
      from ${sql.raw(reasons.from)}(${key.dag_id}, ${key.dag_run_id}, ${key.task_id}, ${key.map_index ?? null}) with ordinality x
      where x.reason <> all (${leftOut}) order by ${sql.raw(reasons.order)}`,
  );
}

/** As in Airflow, the list is empty when nothing is in the way. */
async function dependenciesOf(db: Db, key: Key): Promise<string> {
  const found = await read(db, dependency.shown, key, ["running", "ended", "next_in_line"]);
  return `{"dependencies":[${found.join(",")}]}`;
}

export const reasonRoutes = [
  route(`GET ${instancePath}/whyWaiting`, {
    id: "get_waiting_reasons",
    summary: "Say what a task waits for, in a live or upcoming run",
    query: { map_index: optional(integer).describe("By default, the first item in each waiting state.") },
    reply: reasons.listSchema,
    run: async ({ db, params, query }) =>
      collection(reasons, await read(db, reasons.shown, { ...params, ...query })),
  }),
  route(`GET ${instancePath}/dependencies`, {
    id: "get_task_instance_dependencies",
    summary: "List what keeps a task instance from running",
    query: mapIndex,
    reply: dependencyList,
    run: ({ db, params, query }) => dependenciesOf(db, { ...params, ...query }),
  }),
  route(`GET ${instancePath}/{map_index}/dependencies`, {
    id: "get_task_instance_dependencies_by_map_index",
    summary: "List what keeps an item from running",
    reply: dependencyList,
    run: ({ db, params }) => dependenciesOf(db, params),
  }),
];
