import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { call } from "../../../../db/client/call.ts";
import type { Db } from "../../../../db/client/connect.ts";
import { Refusal } from "../layer/errors.ts";
import { compare, type Condition } from "../layer/filters.ts";
import { flag, integer, masked, moment, optional, text, updateMask } from "../layer/inputs.ts";
import { type Key, matching, type ParamsOf } from "../layer/paths.ts";
import { column, notFound, page } from "../layer/resource.ts";
import { type Entry, route } from "../layer/route.ts";
import { instances, runs } from "../resources/runs.ts";
import { instancePath } from "./instances.ts";
import { runOf } from "./runs.ts";
import { listTouched, type Touched } from "./touched.ts";

const reach = {
  include_upstream: flag.default(false),
  include_downstream: flag.default(false),
  include_future: flag.default(false),
  include_past: flag.default(false),
};

const markBody = z.strictObject({
  new_state: optional(
    z
      .string()
      .toLowerCase()
      .pipe(z.enum(["success", "failed", "skipped"])),
  ),
  note: text.nullish(),
  ...reach,
});

const clearBody = z
  .strictObject({
    dry_run: flag.default(true),
    // Taken for "none given", a script's unset variable would clear every run.
    dag_run_id: optional(text.min(1)),
    start_date: optional(moment),
    end_date: optional(moment),
    task_ids: optional(z.array(z.union([text, z.tuple([text, integer])])).min(1)),
    only_failed: flag.default(true),
    only_running: flag.default(false),
    reset_dag_runs: flag.default(true).refine(Boolean, "A run always goes on once its tasks are cleared"),
    run_on_latest_version: flag.default(false),
    ...reach,
  })
  .refine(
    (body) => !body.dag_run_id || !(body.start_date ?? body.end_date),
    "Give dag_run_id or dates, not both",
  );

/** Inclusive logical dates. Null is open. */
type Span = [from: string | null, to: string | null];

/** From or up to a run, as include_past and include_future ask. */
async function spanAround(
  db: Db,
  key: Key,
  { include_past, include_future }: z.output<z.ZodObject<typeof reach>>,
): Promise<Span> {
  const [date] = await column<Date>(db, sql`select x.logical_date ${page(runs, matching(key), {})}`);
  if (!date) throw notFound("run", key);
  return [include_past ? null : date.toISOString(), include_future ? null : date.toISOString()];
}

const within = ([from, to]: Span): Condition[] => [
  compare("x.logical_date", ">=", from ?? "-infinity"),
  compare("x.logical_date", "<=", to ?? "infinity"),
];

async function runsWith(db: Db, key: Key, span: Span): Promise<Set<string>> {
  return new Set(
    await column<string>(
      db,
      sql`select x.run_id ${page(instances, [...matching(key), ...within(span)], {})}`,
    ),
  );
}

async function clear(db: Db, dag_id: string, body: z.output<typeof clearBody>): Promise<Touched[]> {
  const { dag_run_id, dry_run, only_failed, only_running, include_past, include_future } = body;
  const options = {
    dag_id,
    dry_run,
    only_failed,
    only_running,
    upstream: body.include_upstream,
    downstream: body.include_downstream,
    use_latest_version: body.run_on_latest_version,
  };
  const span: Span = dag_run_id
    ? await spanAround(db, { dag_id, dag_run_id }, body)
    : [(!include_past && body.start_date) || null, (!include_future && body.end_date) || null];
  const onlyRun = include_past || include_future ? undefined : dag_run_id;
  const touched: Touched[][] = [];

  const items = body.task_ids?.filter((id) => typeof id !== "string") ?? [];
  for (const [task_id, pairs] of Map.groupBy(items, ([id]) => id)) {
    const indexesByRun = new Map<string, number[]>();
    for (const [, map_index] of pairs) {
      for (const run of onlyRun ? [onlyRun] : await runsWith(db, { dag_id, task_id, map_index }, span)) {
        indexesByRun.set(run, [...(indexesByRun.get(run) ?? []), map_index]);
      }
    }
    for (const [run_id, map_indexes] of indexesByRun) {
      touched.push(await call(db, "clear_tasks", { ...options, run_id, task_ids: [task_id], map_indexes }));
    }
  }

  const task_ids = body.task_ids?.filter((id) => typeof id === "string");
  if (task_ids?.length !== 0) {
    touched.push(
      onlyRun
        ? await call(db, "clear_tasks", { ...options, run_id: onlyRun, task_ids })
        : await call(db, "clear_range", { ...options, from_date: span[0], to_date: span[1], task_ids }),
    );
  }
  return touched.flat();
}

async function mark(
  db: Db,
  key: ParamsOf<typeof instancePath>,
  body: z.output<typeof markBody>,
  { new_state, note }: Partial<z.output<typeof markBody>>,
  dry_run: boolean,
): Promise<Touched[]> {
  const { dag_id, dag_run_id, task_id, map_index } = key;
  const indexes = await column<number>(db, sql`select x.map_index ${page(instances, matching(key), {})}`);
  if (indexes.length === 0) throw notFound("task instance", key);
  const touched: Touched[][] = [indexes.map((index) => ({ run_id: dag_run_id, task_id, map_index: index }))];
  if (new_state) {
    const runIds =
      body.include_past || body.include_future
        ? await runsWith(
            db,
            { dag_id, task_id, map_index },
            await spanAround(db, { dag_id, dag_run_id }, body),
          )
        : [dag_run_id];
    const options = {
      dag_id,
      task_id,
      dry_run,
      state: new_state,
      map_indexes: map_index === undefined ? undefined : [map_index],
      upstream: body.include_upstream,
      downstream: body.include_downstream,
    };
    for (const run_id of runIds) touched.push(await call(db, "mark_task", { ...options, run_id }));
  }
  if (note !== undefined && !dry_run) {
    for (const index of indexes)
      await call(db, "set_note", { ...runOf(key), task_id, map_index: index, note: note ?? "" });
  }
  return touched.flat();
}

function markRoute(suffix: "" | "/dry_run" | "/{map_index}" | "/{map_index}/dry_run", id: string): Entry {
  const isDryRun = suffix.endsWith("dry_run");
  return route(`PATCH ${instancePath}${suffix}`, {
    id,
    summary: isDryRun ? "List what marking would change" : "Mark a task instance, or set its note",
    query: { ...updateMask, ...(suffix.includes("map_index") ? {} : { map_index: optional(integer) }) },
    body: markBody,
    reply: instances.listSchema,
    async run({ db, params, query: { update_mask, ...index }, body }) {
      const changes = masked(body, update_mask, markBody.shape);
      if (!changes.new_state && changes.note === undefined) throw new Refusal(400, "Give new_state or note");
      return listTouched(db, params.dag_id, await mark(db, { ...index, ...params }, body, changes, isDryRun));
    },
  });
}

export const markingRoutes = [
  markRoute("", "patch_task_instance"),
  markRoute("/dry_run", "patch_task_instance_dry_run"),
  markRoute("/{map_index}", "patch_task_instance_by_map_index"),
  markRoute("/{map_index}/dry_run", "patch_task_instance_dry_run_by_map_index"),
  route("POST /dags/{dag_id}/clearTaskInstances", {
    id: "post_clear_task_instances",
    summary: "Have tasks run again, in one run or a range of them. A dry run, the default, lists them",
    body: clearBody,
    reply: instances.listSchema,
    run: async ({ db, params: { dag_id }, body }) => listTouched(db, dag_id, await clear(db, dag_id, body)),
  }),
];
