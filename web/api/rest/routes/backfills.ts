import { setTimeout as sleep } from "node:timers/promises";
import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { call } from "../../../../db/client/call.ts";
import type { Db } from "../../../../db/client/connect.ts";
import { Refusal } from "../layer/errors.ts";
import { bool, columns, dictionary, int, maybe, orNull, string, strings, time } from "../layer/fields.ts";
import { equals } from "../layer/filters.ts";
import { flag, integer, localMoment, objectText, optional, text } from "../layer/inputs.ts";
import { list } from "../layer/lists.ts";
import { matching } from "../layer/paths.ts";
import { one, resource } from "../layer/resource.ts";
import { getRoute, listRoute, route } from "../layer/route.ts";
import { ofDag } from "../resources/dags.ts";

const planningSeconds = 20;

const backfills = resource({
  noun: "backfill",
  plural: "backfills",
  from: "(select * from millrace.backfills where not dry_run)",
  fields: {
    id: int("x.backfill_id"),
    ...ofDag,
    ...columns(time, "from_date", "to_date", "created_at"),
    dag_run_conf: dictionary("coalesce(x.conf, '{}')"),
    is_paused: bool("x.state = 'paused'"),
    completed_at: orNull(time("x.ended_at")),
    updated_at: time("coalesce(x.ended_at, x.created_at)"),
    ...columns(string, "reprocess_behavior", "state"),
    ...columns(
      int,
      "max_active_runs",
      "total",
      "pending",
      "queued",
      "running",
      "succeeded",
      "failed",
      "kept",
    ),
    task_ids: orNull(strings("x.task_ids")),
    error: orNull(string("x.error")),
  },
  order: "x.backfill_id",
});

const intervals = resource({
  noun: "backfill interval",
  plural: "backfills",
  from: "millrace.backfill_runs",
  fields: {
    ...columns(time, "logical_date", "data_interval_start", "data_interval_end"),
    ...columns(maybe(string), "action", "run_id", "state"),
  },
  order: "x.position",
});

const order = z.strictObject({
  dag_id: text,
  from_date: localMoment,
  to_date: localMoment,
  run_backwards: optional(flag),
  dag_run_conf: optional(objectText),
  reprocess_behavior: optional(z.enum(["none", "failed", "completed"])),
  max_active_runs: optional(integer),
  run_on_latest_version: optional(flag.refine(Boolean, "A backfill always runs the latest version")),
  task_ids: optional(z.array(text)),
});

function place(db: Db, body: z.output<typeof order>, dry_run: boolean): Promise<number> {
  const { dag_run_conf, run_on_latest_version, ...options } = body;
  return call(db, "backfill", {
    ...options,
    conf: dag_run_conf === "{}" ? undefined : dag_run_conf,
    dry_run,
  });
}

/** Undefined until a scheduler, which has the calendar, has worked out the intervals. */
async function readDryRun(db: Db, backfill_id: number): Promise<string | undefined> {
  const { rows } = await sql<{ state: string; error: string | null }>`
    select state, error from millrace.backfills where backfill_id = ${backfill_id}`.execute(db);
  if (rows[0]?.error) throw new Refusal(400, rows[0].error);
  if (rows[0]?.state === "planning") return undefined;
  return list(db, intervals, [...matching({ backfill_id }), sql`x.action in ('create', 'rerun')`]);
}

export const backfillRoutes = [
  listRoute(
    "/backfills",
    backfills,
    { id: "list_backfills", summary: "List backfills" },
    { dag_id: equals("x.dag_id") },
  ),
  route("POST /backfills", {
    id: "create_backfill",
    summary: "Run a DAG's past intervals",
    body: order,
    reply: backfills.schema,
    run: async ({ db, body }) => one(db, backfills, { backfill_id: await place(db, body, false) }),
  }),
  route("POST /backfills/dry_run", {
    id: "create_backfill_dry_run",
    summary: "List the intervals that a backfill would run",
    body: order,
    reply: intervals.listSchema,
    async run({ db, body, later, signal }) {
      const id = await place(db, body, true);
      return async () => {
        for (
          const end = Date.now() + planningSeconds * 1000;
          Date.now() < end && !signal.aborted;
          await sleep(50)
        ) {
          const planned = await later((db) => readDryRun(db, id));
          if (planned) return planned;
        }
        throw new Refusal(
          503,
          `No scheduler worked out the intervals within ${planningSeconds} seconds. Is one running?`,
        );
      };
    },
  }),
  getRoute("/backfills/{backfill_id}", backfills, {
    id: "get_backfill",
    summary: "Get a backfill and its progress",
  }),
  listRoute("/backfills/{backfill_id}/runs", intervals, {
    id: "get_backfill_runs",
    summary: "List a backfill's intervals and their runs",
  }),
  ...(["pause", "unpause", "cancel"] as const).map((change) =>
    route(`PUT /backfills/{backfill_id}/${change}`, {
      id: `${change}_backfill`,
      summary: { pause: "Pause a backfill", unpause: "Let a backfill go on", cancel: "Cancel a backfill" }[
        change
      ],
      reply: backfills.schema,
      async run({ db, params }) {
        await call(db, `${change}_backfill`, { backfill_id: params.backfill_id });
        return one(db, backfills, params);
      },
    }),
  ),
];
