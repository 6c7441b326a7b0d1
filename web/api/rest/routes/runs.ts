import { setTimeout as sleep } from "node:timers/promises";
import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { call } from "../../../../db/client/call.ts";
import type { Db } from "../../../../db/client/connect.ts";
import { among, type Filters, pattern, range } from "../layer/filters.ts";
import {
  flag,
  integer,
  many,
  masked,
  moment,
  numeric,
  objectText,
  optional,
  text,
  updateMask,
} from "../layer/inputs.ts";
import type { ParamsOf } from "../layer/paths.ts";
import { column, notFound, one } from "../layer/resource.ts";
import { batchRoute, getRoute, listRoute, route, streamed } from "../layer/route.ts";
import { runStates } from "../resources/dags.ts";
import { instances, runAfter, runs, runTypes, runUpdatedAt } from "../resources/runs.ts";
import { listTouched } from "./touched.ts";

export const runPath = "/dags/{dag_id}/dagRuns/{dag_run_id}";
type RunParams = ParamsOf<typeof runPath>;

/** A run's name as the SQL functions take it. */
export const runOf = ({ dag_id, dag_run_id }: RunParams): { dag_id: string; run_id: string } => ({
  dag_id,
  run_id: dag_run_id,
});

const runState = z.enum(runStates);

const timeFilters: Filters = {
  ...range("run_after", runAfter("x")),
  ...range("logical_date"),
  ...range("start_date"),
  ...range("end_date"),
};

const triggerBody = z.strictObject({
  dag_run_id: optional(text),
  logical_date: optional(moment),
  data_interval_start: optional(moment),
  data_interval_end: optional(moment),
  run_after: optional(
    // A minute allows for a caller's clock.
    moment.refine(
      (time) => Date.parse(time) < Date.now() + 60_000,
      "A run can't be triggered for later. Leave this out.",
    ),
  ),
  conf: optional(objectText),
  note: optional(text),
});

const patchBody = z.strictObject({
  state: optional(z.enum(["queued", "success", "failed"])),
  note: text.nullish(),
});

const progress = z.strictObject({ state: runState, results: z.record(z.string(), z.unknown()).optional() });

/** One line of the reply to a wait. A mapped task's result is the list of its items' results. */
async function readProgress(
  db: Db,
  params: RunParams,
  taskIds: string[] | undefined,
): Promise<[line: string, hasEnded: boolean]> {
  const run = sql`dag_id = ${params.dag_id} and run_id = ${params.dag_run_id}`;
  const [state] = await column<string>(db, sql`select state from millrace.dag_runs where ${run}`);
  if (state === undefined) throw notFound("run", params);
  const hasEnded = state === "success" || state === "failed";
  if (!hasEnded || !taskIds) return [`{"state":"${state}"}\n`, hasEnded];
  const [results] = await column<string | null>(
    db,
    sql`select jsonb_object_agg(task_id, case when is_mapped then items else items -> 0 end)::text from (
      select task_id, max(map_index) >= 0 as is_mapped, jsonb_agg(value order by map_index) as items
      from millrace.xcoms where ${run} and key = 'return_value' and task_id = any (${taskIds}) group by 1
    ) results`,
  );
  return [`{"state":"${state}","results":${results ?? "{}"}}\n`, true];
}

export const runRoutes = [
  listRoute(
    "/dags/{dag_id}/dagRuns",
    runs,
    { id: "get_dag_runs", summary: "List the runs of a DAG, or with ~, of all" },
    {
      ...timeFilters,
      ...range("updated_at", runUpdatedAt),
      run_type: among("x.run_type", z.enum(runTypes)),
      state: among("x.state", runState),
      dag_version: among("x.dag_version", integer),
      run_id_pattern: pattern("x.run_id"),
      triggering_user_name_pattern: pattern("x.triggering_user"),
    },
  ),
  batchRoute(
    "/dags/{dag_id}/dagRuns/list",
    runs,
    { id: "get_list_dag_runs_batch", summary: "List runs, with the filters in the body" },
    { dag_ids: among("x.dag_id"), states: among("x.state", runState.nullable()), ...timeFilters },
  ),
  route("POST /dags/{dag_id}/dagRuns", {
    id: "trigger_dag_run",
    summary: "Trigger a run",
    body: triggerBody,
    reply: runs.schema,
    async run({ db, params: { dag_id }, body: { dag_run_id, note, run_after, ...options } }) {
      const run_id = await call(db, "trigger_dag", { dag_id, run_id: dag_run_id || undefined, ...options });
      if (note) await call(db, "set_note", { dag_id, run_id, note });
      return one(db, runs, { dag_id, dag_run_id: run_id });
    },
  }),
  getRoute(runPath, runs, { id: "get_dag_run", summary: "Get a run" }),
  route(`PATCH ${runPath}`, {
    id: "patch_dag_run",
    summary: "Mark a run as success or failed, or set its note",
    query: updateMask,
    body: patchBody,
    reply: runs.schema,
    async run({ db, params, query, body }) {
      const { state, note } = masked(body, query.update_mask, patchBody.shape);
      if (state) await call(db, "mark_run", { ...runOf(params), state });
      if (note !== undefined) await call(db, "set_note", { ...runOf(params), note: note ?? "" });
      return one(db, runs, params);
    },
  }),
  route(`DELETE ${runPath}`, {
    id: "delete_dag_run",
    summary: "Delete a run that is not running",
    run: async ({ db, params }) => void (await call(db, "delete_run", runOf(params))),
  }),
  route(`POST ${runPath}/clear`, {
    id: "clear_dag_run",
    summary: "Have a run's tasks run again. A dry run, the default, lists them",
    body: z.strictObject({
      dry_run: flag.default(true),
      only_failed: flag.default(false),
      run_on_latest_version: flag.default(false),
    }),
    reply: z.union([instances.listSchema, runs.schema]),
    async run({ db, params, body: { run_on_latest_version, ...options } }) {
      const touched = await call(db, "clear_tasks", {
        ...runOf(params),
        ...options,
        use_latest_version: run_on_latest_version,
      });
      return options.dry_run ? listTouched(db, params.dag_id, touched) : one(db, runs, params);
    },
  }),
  route(`POST ${runPath}/cancel`, {
    id: "cancel_dag_run",
    summary: "Stop a run, and end it as failed",
    reply: runs.schema,
    async run({ db, params }) {
      await call(db, "cancel_run", runOf(params));
      return one(db, runs, params);
    },
  }),
  route(`GET ${runPath}/wait`, {
    id: "wait_dag_run_until_finished",
    summary: "Report a run's state at an interval, in seconds, until it ends",
    query: { interval: numeric(z.number().positive().max(3600)).default(1), result: optional(many(text)) },
    reply: progress,
    types: ["application/x-ndjson"],
    async run({ db, params, query, later, signal }) {
      let [line, hasEnded] = await readProgress(db, params, query.result);
      async function* lines(): AsyncGenerator<string> {
        yield line;
        while (!hasEnded) {
          await sleep(Math.max(query.interval * 1000, 50), undefined, { signal }).catch(() => undefined);
          if (signal.aborted) return;
          [line, hasEnded] = await later((db) => readProgress(db, params, query.result));
          yield line;
        }
      }
      return streamed(lines(), "application/x-ndjson");
    },
  }),
];
