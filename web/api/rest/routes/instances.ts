import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import {
  among,
  compare,
  equals,
  type Filter,
  filter,
  type Filters,
  pattern,
  range,
} from "../layer/filters.ts";
import { integer, moment, numeric, text } from "../layer/inputs.ts";
import { listWithin } from "../layer/lists.ts";
import { one, type Resource } from "../layer/resource.ts";
import { batchRoute, type Entry, getRoute, type Heading, listRoute, route } from "../layer/route.ts";
import { instances, instancesOfRuns, ofRun, runAfter, taskStates, tries } from "../resources/runs.ts";
import { runPath } from "./runs.ts";

export const instancePath = `${runPath}/taskInstances/{task_id}` as const;
export const mapIndex = { map_index: integer.default(-1) };

export const taskState = z
  .enum([...taskStates, "none", "no_status"])
  .nullable()
  .transform((state) => (state === "none" || state === "no_status" ? null : state));

const finalStates: unknown[] = ["success", "failed", "upstream_failed", "skipped"];
const inLiveRun = sql`x.run_state in ('queued', 'running')`;

/** A run ends only when all its tasks have. */
const inStates: Filter = {
  ...among("x.state", taskState),
  implies: (states: unknown[]) =>
    states.length > 0 && !states.some((state) => finalStates.includes(state)) ? inLiveRun : sql`true`,
};

/** No task starts after its run has ended. The hour allows for a clock that was set back. */
const startedAfter = (operator: string): Filter => ({
  ...filter(moment, (given) => compare("x.start_date", operator, given)),
  implies: (given) => sql`(${inLiveRun} or x.run_end_date >= ${given}::timestamptz - interval '1 hour')`,
});

const sharedFilters: Filters = {
  ...range("run_after", ofRun(runAfter("r"))),
  ...range("logical_date"),
  ...range("start_date"),
  start_date_gte: startedAfter(">="),
  start_date_gt: startedAfter(">"),
  ...range("end_date"),
  ...range("duration", "date_part('epoch', x.duration)", numeric(z.number())),
  state: inStates,
  pool: among("x.pool"),
  queue: among("x.queue"),
  executor: among("x.executor"),
};

const queryFilters: Filters = {
  ...sharedFilters,
  ...range("updated_at", `coalesce(x.end_date, x.start_date, ${ofRun("r.queued_at")})`),
  version_number: among("x.dag_version", integer),
  try_number: among("x.try_number", integer),
  operator: among("x.operator"),
  map_index: among("x.map_index", integer),
};

const inGroup = filter(
  text,
  (group) => sql`exists (
    select from millrace.tasks t where (t.dag_id, t.dag_version, t.task_id) = (x.dag_id, x.dag_version, x.task_id)
      and starts_with(t.group_id || '.', ${`${group}.`}))`,
);

/** For a path that leaves the map index to the query. */
const getByQuery = (path: `/${string}`, of: Resource, heading: Heading): Entry =>
  route(`GET ${path}`, {
    ...heading,
    query: mapIndex,
    reply: of.schema,
    run: ({ db, params, query }) => one(db, of, { ...params, ...query }),
  });

export const instanceRoutes = [
  listRoute(
    `${runPath}/taskInstances`,
    instancesOfRuns,
    { id: "get_task_instances", summary: "List the task instances of a run, or with ~, of many" },
    {
      task_id: equals("x.task_id"),
      task_display_name_pattern: pattern("x.task_id"),
      task_group_id: inGroup,
      ...queryFilters,
    },
  ),
  batchRoute(
    `${runPath}/taskInstances/list`,
    instancesOfRuns,
    { id: "get_task_instances_batch", summary: "List task instances, with the filters in the body" },
    {
      dag_ids: among("x.dag_id"),
      dag_run_ids: among("x.run_id"),
      task_ids: among("x.task_id"),
      ...sharedFilters,
    },
  ),
  getByQuery(instancePath, instances, { id: "get_task_instance", summary: "Get a task instance" }),
  listRoute(
    `${instancePath}/listMapped`,
    { ...instances, from: "(select * from millrace.task_instances where map_index >= 0)" },
    { id: "get_mapped_task_instances", summary: "List the items of a mapped task" },
    queryFilters,
  ),
  route(`GET ${instancePath}/tries`, {
    id: "get_task_instance_tries",
    summary: "List a task instance's tries",
    query: mapIndex,
    reply: tries.listSchema,
    run: ({ db, params, query }) => listWithin(db, tries, { ...params, ...query }, {}, {}),
  }),
  getByQuery(`${instancePath}/tries/{task_try_number}`, tries, {
    id: "get_task_instance_try_details",
    summary: "Get a try",
  }),
  getRoute(`${instancePath}/{map_index}`, instances, {
    id: "get_mapped_task_instance",
    summary: "Get an item of a mapped task",
  }),
  route(`GET ${instancePath}/{map_index}/tries`, {
    id: "get_mapped_task_instance_tries",
    summary: "List an item's tries",
    reply: tries.listSchema,
    run: ({ db, params }) => listWithin(db, tries, params, {}, {}),
  }),
  getRoute(`${instancePath}/{map_index}/tries/{task_try_number}`, tries, {
    id: "get_mapped_task_instance_try_details",
    summary: "Get an item's try",
  }),
];
