import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { call } from "../../../../db/client/call.ts";
import { compare, equals, filter, pattern, range } from "../layer/filters.ts";
import { flag, integer, many, moment, objectText, optional, serial, text } from "../layer/inputs.ts";
import { list } from "../layer/lists.ts";
import { matching } from "../layer/paths.ts";
import { column, notFound, one, page, requireOwners } from "../layer/resource.ts";
import { getRoute, listRoute, route } from "../layer/route.ts";
import { assetEvents, assets, queuedEvents } from "../resources/assets.ts";
import { runPath } from "./runs.ts";

const before = { before: filter(moment, (time) => compare("x.created_at", "<", time)) };

export const assetRoutes = [
  listRoute(
    "/assets",
    assets,
    { id: "get_assets", summary: "List assets" },
    {
      name_pattern: pattern("x.uri"),
      uri_pattern: pattern("x.uri"),
      dag_ids: filter(many(text), (ids) => compare("x.producing_dags || x.consuming_dags", "&&", ids)),
      only_active: filter(
        flag,
        (only) => (only ? sql`x.producing_dags || x.consuming_dags <> '{}'` : sql`true`),
        true,
      ),
    },
  ),
  listRoute(
    "/assets/events",
    assetEvents,
    { id: "get_asset_events", summary: "List asset events" },
    {
      asset_id: equals("x.asset_id", serial),
      source_dag_id: equals("x.source_dag_id"),
      source_run_id: equals("x.source_run_id"),
      source_task_id: equals("x.source_task_id"),
      source_map_index: equals("coalesce(x.source_map_index, -1)", integer),
      ...range("timestamp", "x.emitted_at"),
    },
  ),
  route("POST /assets/events", {
    id: "create_asset_event",
    summary: "Record that an asset, named by its id or its URI, was updated",
    needs: "emit_asset_events",
    body: z
      .strictObject({ asset_id: optional(serial), uri: optional(text), extra: optional(objectText) })
      .refine(
        (body) => (body.asset_id === undefined) !== (body.uri === undefined),
        "Give either asset_id or uri",
      ),
    reply: assetEvents.schema,
    async run({ db, body: { asset_id, extra, ...body } }) {
      const uri =
        body.uri ??
        (await column<string>(db, sql`select x.uri ${page(assets, matching({ asset_id }), {})}`))[0];
      if (uri === undefined) throw notFound("asset", { asset_id });
      const event_id = Number(await call(db, "emit_asset_event", { uri, extra }));
      return one(db, assetEvents, { event_id });
    },
  }),
  getRoute("/assets/{asset_id}", assets, { id: "get_asset", summary: "Get an asset" }),
  listRoute(
    "/assets/{asset_id}/queuedEvents",
    queuedEvents,
    { id: "get_asset_queued_events", summary: "List the DAGs that have yet to consume an asset's events" },
    before,
  ),
  listRoute(
    "/dags/{dag_id}/assets/queuedEvents",
    queuedEvents,
    {
      id: "get_dag_asset_queued_events",
      summary: "List the assets with events that a DAG has yet to consume",
    },
    before,
  ),
  route(`GET ${runPath}/upstreamAssetEvents`, {
    id: "get_upstream_asset_events",
    summary: "List the events that a run consumed",
    reply: assetEvents.listSchema,
    async run({ db, params }) {
      await requireOwners(db, params);
      return list(db, assetEvents, [
        sql`x.event_id in (select event_id from millrace.asset_triggers where dag_id = ${params.dag_id} and run_id = ${params.dag_run_id})`,
      ]);
    },
  }),
];
