import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { call } from "../../../../db/client/call.ts";
import type { Db } from "../../../../db/client/connect.ts";
import {
  among,
  compare,
  type Condition,
  conditionsOf,
  equals,
  filter,
  type Filters,
  pattern,
  range,
  shapeOf,
} from "../layer/filters.ts";
import { flag, integer, many, masked, optional, text, updateMask } from "../layer/inputs.ts";
import { list, listWithin } from "../layer/lists.ts";
import { column, collection, count, items, one, page } from "../layer/resource.ts";
import { getRoute, listRoute, paging, route } from "../layer/route.ts";
import {
  bundleName,
  dagDetails,
  dags,
  dagStats,
  runStates,
  sources,
  tags,
  tasks,
  versions,
} from "../resources/dags.ts";

const runState = z.enum(runStates);

const bundleFilters: Filters = { bundle_name: equals(bundleName), bundle_version: equals("null::text") };

const dagFilters: Filters = {
  owners: filter(many(text), (names) => sql`x.owner ilike any (${names.map((name) => `%${name}%`)})`),
  dag_id_pattern: pattern("x.dag_id"),
  dag_display_name_pattern: pattern("x.dag_id"),
  exclude_stale: filter(flag, (excludes) => (excludes ? sql`not x.is_removed` : sql`true`), true),
  paused: equals("x.is_paused", flag),
  has_import_errors: equals("x.has_import_error", flag),
  last_dag_run_state: equals("x.last_run_state", runState),
  has_asset_schedule: equals("x.asset_condition is not null", flag),
  asset_dependency: filter(
    text,
    (part) =>
      sql`x.dag_id in (select unnest(consuming_dags) from millrace.assets where uri ilike ${`%${part}%`})`,
  ),
  is_favorite: equals("false", flag),
  ...bundleFilters,
};

/** One run has to meet all of these. */
const runFilters: Filters = {
  ...range("dag_run_start_date", "r.start_date"),
  ...range("dag_run_end_date", "r.end_date"),
  dag_run_state: among("r.state", runState),
};

const dagQuery = {
  ...paging,
  tags: optional(many(text)),
  tags_match_mode: z.enum(["any", "all"]).default("any"),
  ...shapeOf({ ...dagFilters, ...runFilters }),
};

function dagConditions(query: z.output<z.ZodObject<typeof dagQuery>>): Condition[] {
  const conditions = conditionsOf(dagFilters, query);
  if (query.tags)
    conditions.push(compare("x.tags", query.tags_match_mode === "all" ? "@>" : "&&", query.tags));
  const onRun = conditionsOf(runFilters, query);
  if (onRun.length > 0) {
    conditions.push(
      sql`exists (select from millrace.dag_runs r where r.dag_id = x.dag_id and ${sql.join(onRun, sql` and `)})`,
    );
  }
  return conditions;
}

const pauseBody = z.strictObject({ is_paused: flag });

const setPaused = (db: Db, dag_id: string, isPaused: boolean): Promise<unknown> =>
  call(db, isPaused ? "pause_dag" : "unpause_dag", { dag_id });

export const dagRoutes = [
  route("GET /dags", {
    id: "get_dags",
    summary: "List DAGs",
    query: dagQuery,
    reply: dags.listSchema,
    run: ({ db, query }) => list(db, dags, dagConditions(query), query),
  }),
  route("PATCH /dags", {
    id: "patch_dags",
    summary: "Pause or unpause one page of the DAGs that match",
    needs: "operate_dags",
    query: { ...dagQuery, ...updateMask },
    body: pauseBody,
    reply: dags.listSchema,
    async run({ db, query, body }) {
      masked(body, query.update_mask, pauseBody.shape);
      const conditions = [
        ...dagConditions(query),
        sql`exists (select from millrace.my_permissions p where p.permission = 'operate_dags' and coalesce(p.dag_id = x.dag_id, true))`,
      ];
      const total = await count(db, dags, conditions);
      const ids = await column<string>(db, sql`select x.dag_id ${page(dags, conditions, query)}`);
      for (const id of ids.toSorted()) await setPaused(db, id, body.is_paused);
      return collection(dags, await items(db, dags, [sql`x.dag_id = any (${ids})`]), total);
    },
  }),
  getRoute("/dags/{dag_id}", dags, { id: "get_dag", summary: "Get a DAG" }),
  getRoute("/dags/{dag_id}/details", dagDetails, {
    id: "get_dag_details",
    summary: "Get a DAG with its params and docs",
  }),
  route("PATCH /dags/{dag_id}", {
    id: "patch_dag",
    summary: "Pause or unpause a DAG",
    query: updateMask,
    body: pauseBody,
    reply: dags.schema,
    async run({ db, params, query, body }) {
      masked(body, query.update_mask, pauseBody.shape);
      await setPaused(db, params.dag_id, body.is_paused);
      return one(db, dags, params);
    },
  }),
  route("DELETE /dags/{dag_id}", {
    id: "delete_dag",
    summary: "Delete a DAG's history, and the DAG too if no file defines it",
    run: async ({ db, params: { dag_id } }) => void (await call(db, "delete_dag", { dag_id })),
  }),
  route("GET /dags/{dag_id}/tasks", {
    id: "get_tasks",
    summary: "List all of a DAG's tasks",
    query: { order_by: paging.order_by },
    reply: tasks.listSchema,
    run: ({ db, params, query }) => listWithin(db, tasks, params, {}, query),
  }),
  getRoute("/dags/{dag_id}/tasks/{task_id}", tasks, { id: "get_task", summary: "Get a task" }),
  listRoute(
    "/dags/{dag_id}/dagVersions",
    versions,
    { id: "get_dag_versions", summary: "List a DAG's versions" },
    { version_number: equals("x.dag_version", integer), ...bundleFilters },
  ),
  getRoute("/dags/{dag_id}/dagVersions/{version_number}", versions, {
    id: "get_dag_version",
    summary: "Get a version",
  }),
  listRoute(
    "/dagTags",
    tags,
    { id: "get_dag_tags", summary: "List tags" },
    { tag_name_pattern: pattern("x.name") },
  ),
  route("GET /dagStats", {
    id: "get_dag_stats",
    summary: "Count each DAG's runs by state",
    query: { dag_ids: optional(many(text)) },
    reply: dagStats.listSchema,
    run: ({ db, query }) => list(db, dagStats, conditionsOf({ dag_ids: among("x.dag_id") }, query)),
  }),
  route("GET /dagSources/{dag_id}", {
    id: "get_dag_source",
    summary: "Get the file that defines a DAG",
    query: { version_number: optional(integer) },
    reply: sources.schema,
    types: ["application/json", "text/plain"],
    async run({ db, params, query, accept }) {
      const version = query.version_number === undefined ? [sql`x.is_current`] : [];
      const source = await one(db, sources, { ...params, ...query }, [sql`x.kind = 'dag'`, ...version]);
      if (!accept.startsWith("text/plain")) return source;
      const { content } = JSON.parse(source) as { content: string };
      return new Response(content, { headers: { "Content-Type": "text/plain; charset=utf-8" } });
    },
  }),
];
