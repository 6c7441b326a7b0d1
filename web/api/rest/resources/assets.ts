import { z } from "@hono/zod-openapi";
import {
  columns,
  dictionary,
  type Fields,
  int,
  json,
  listByKey,
  listOf,
  lookUp,
  maybe,
  object,
  orNull,
  string,
  time,
} from "../layer/fields.ts";
import { resource } from "../layer/resource.ts";
import { ofDag } from "./dags.ts";

/** An asset here is its URI and nothing more. */
const named: Fields = { uri: string("x.uri"), name: string("x.uri"), group: string("'asset'::text") };
const reference: Fields = {
  dag_id: string("d.dag_id"),
  created_at: time("d.created_at"),
  updated_at: time("d.changed_at"),
};
const none = json("'[]'::json", z.array(z.unknown()));

const firstSeen = `least(
  (select min(d.created_at) from millrace.dags d where d.dag_id = any (x.producing_dags || x.consuming_dags)),
  (select e.emitted_at from millrace.asset_events e where e.uri = x.uri order by e.event_id limit 1))`;

export const assets = resource({
  noun: "asset",
  plural: "assets",
  from: "millrace.assets",
  fields: {
    id: int("x.asset_id"),
    ...named,
    extra: dictionary("'{}'::json"),
    created_at: time(firstSeen),
    updated_at: time(`coalesce(x.last_event_at, ${firstSeen})`),
    scheduled_dags: listOf(
      object(reference),
      "millrace.dags d where d.dag_id = any (x.consuming_dags) order by d.dag_id",
    ),
    producing_tasks: listByKey(
      object({ ...reference, task_id: string("t.task_id") }),
      {
        from: `millrace.dags d join millrace.tasks t using (dag_id, dag_version), lateral (select distinct unnest(t.outlets)) a (uri)
          where t.outlets <> '{}' and not d.is_removed`,
        key: "a.uri",
        order: "d.dag_id, t.task_id",
      },
      "x.uri",
    ),
    consuming_tasks: none,
    aliases: none,
    last_asset_event: lookUp(
      object({ id: int("e.event_id"), timestamp: time("e.emitted_at") }),
      "millrace.asset_events e where e.uri = x.uri order by e.event_id desc limit 1",
    ),
  },
  order: "x.uri",
});

export const assetEvents = resource({
  noun: "asset event",
  plural: "asset_events",
  from: "millrace.asset_events",
  fields: {
    id: int("x.event_id"),
    asset_id: int("x.asset_id"),
    ...named,
    extra: orNull(dictionary("x.extra::jsonb")),
    ...columns(maybe(string), "source_dag_id", "source_run_id", "source_task_id"),
    source_map_index: int("coalesce(x.source_map_index, -1)"),
    created_dagruns: listOf(
      object({
        dag_id: string("r.dag_id"),
        run_id: string("r.run_id"),
        state: string("r.state"),
        logical_date: time("r.logical_date"),
        start_date: time("coalesce(r.start_date, r.queued_at)"),
        end_date: orNull(time("r.end_date")),
        data_interval_start: orNull(time("r.data_interval_start")),
        data_interval_end: orNull(time("r.data_interval_end")),
      }),
      "millrace.asset_triggers t join millrace.dag_runs r using (dag_id, run_id) where t.event_id = x.event_id order by r.run_number",
    ),
    timestamp: time("x.emitted_at"),
  },
  order: "x.event_id",
});

export const queuedEvents = resource({
  noun: "queued event",
  plural: "queued_events",
  from: `(select dag_id, asset_id, min(emitted_at) as created_at from millrace.asset_triggers where run_id is null group by 1, 2)`,
  fields: { ...ofDag, asset_id: int("x.asset_id"), created_at: time("x.created_at") },
  order: "x.dag_id, x.asset_id",
});
