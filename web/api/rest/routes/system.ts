import { z } from "@hono/zod-openapi";
import { call } from "../../../../db/client/call.ts";
import { version } from "../layer/document.ts";
import { absent, bool, columns, int, maybe, orNull, string, strings, time } from "../layer/fields.ts";
import { among, equals, range } from "../layer/filters.ts";
import { flag, integer, moment, optional, text } from "../layer/inputs.ts";
import { one, resource } from "../layer/resource.ts";
import { type Entry, listRoute, route } from "../layer/route.ts";

const workers = resource({
  noun: "worker",
  plural: "workers",
  from: "millrace.workers",
  fields: {
    ...columns(int, "worker_id", "pid", "running_tasks"),
    ...columns(string, "role", "state", "hostname"),
    slots: orNull(int("x.slots")),
    queues: orNull(strings("x.queues")),
    ...columns(time, "started_at", "last_heartbeat"),
    ...columns(maybe(time), "ended_at", "drain_requested_at"),
  },
  order: "x.worker_id",
});

const jobState = "case x.state when 'alive' then 'running' when 'stopped' then 'success' else 'failed' end";
const jobType = "initcap(x.role) || 'Job'";

const jobs = resource({
  ...workers,
  noun: "job",
  plural: "jobs",
  fields: {
    id: int("x.worker_id"),
    state: string(jobState),
    job_type: string(jobType),
    hostname: string("x.hostname"),
    start_date: time("x.started_at"),
    end_date: orNull(time("x.ended_at")),
    latest_heartbeat: time("x.last_heartbeat"),
    dag_id: absent,
    dag_display_name: absent,
    executor_class: absent,
    unixname: absent,
  },
});

const problems = resource({
  noun: "problem",
  plural: "problems",
  from: "millrace.health",
  fields: {
    problem: string("x.problem"),
    ...columns(maybe(string), "subject", "detail", "remedy", "dag_id"),
    stops_work: bool("x.stops_work"),
  },
  order: "x.problem, x.subject, x.detail",
});

const tables = resource({
  noun: "table",
  plural: "tables",
  from: "millrace.storage",
  fields: {
    ...columns(string, "table_name", "holds"),
    ...columns(int, "bytes", "live_rows", "dead_rows"),
    last_day_bytes: orNull(int("x.last_day_bytes")),
    vacuumed_at: orNull(time("x.vacuumed_at")),
  },
  order: "x.table_name",
});

const status = z.enum(["healthy", "unhealthy"]);
const partSchema = (name: string): z.ZodType =>
  z.strictObject({ status, [`latest_${name}_heartbeat`]: z.iso.datetime().nullable() });

/** A scheduler also does the work of Airflow's triggerer and DAG processor. */
const parts = {
  scheduler: "scheduler",
  triggerer: "scheduler",
  dag_processor: "scheduler",
  worker: "worker",
};

const health: Entry = [
  "GET /monitor/health",
  {
    id: "get_health",
    summary: "See whether the database, a scheduler and a worker are alive. The status is 200 either way",
    reply: z.strictObject({
      metadatabase: z.strictObject({ status }),
      ...Object.fromEntries(Object.keys(parts).map((name) => [name, partSchema(name)])),
    }),
    async answer({ db }) {
      const heartbeats = await call(db, "heartbeats", {}).catch(() => undefined);
      const reply: Record<string, object> = {
        metadatabase: { status: heartbeats ? "healthy" : "unhealthy" },
      };
      for (const [name, role] of Object.entries(parts)) {
        const latest = heartbeats?.find((each) => each.role === role);
        reply[name] = {
          status: latest?.is_fresh ? "healthy" : "unhealthy",
          [`latest_${name}_heartbeat`]: latest?.last_heartbeat ?? null,
        };
      }
      return JSON.stringify(reply);
    },
  },
];

const readsSystem = { needs: "read_system" };

export const systemRoutes: Entry[] = [
  health,
  [
    "GET /version",
    {
      id: "get_version",
      summary: "Get Millrace's version",
      reply: z.strictObject({ version: z.string(), git_version: z.null() }),
      answer: async () => JSON.stringify({ version, git_version: null }),
    },
  ],
  listRoute("/monitor/problems", problems, {
    id: "get_problems",
    summary: "List what is wrong now, with what to do",
    ...readsSystem,
  }),
  listRoute("/monitor/storage", tables, {
    id: "get_storage",
    summary: "List the disk space of each table",
    ...readsSystem,
  }),
  listRoute(
    "/jobs",
    jobs,
    { id: "get_jobs", summary: "List schedulers and workers, as Airflow's jobs", ...readsSystem },
    {
      is_alive: equals("x.state = 'alive'", flag),
      job_state: equals(jobState),
      job_type: equals(jobType),
      hostname: equals("x.hostname"),
      executor_class: equals("null::text"),
      ...range("start_date", "x.started_at"),
      ...range("end_date", "x.ended_at"),
    },
  ),
  listRoute(
    "/workers",
    workers,
    { id: "get_workers", summary: "List workers and schedulers", ...readsSystem },
    { role: among("x.role"), state: among("x.state") },
  ),
  route("POST /workers/{worker_id}/drain", {
    id: "drain_worker",
    summary: "Have a worker finish its tasks and exit",
    reply: workers.schema,
    async run({ db, params }) {
      await call(db, "drain_worker", { worker_id: params.worker_id });
      return one(db, workers, params);
    },
  }),
  route("POST /cleanHistory", {
    id: "clean_history",
    summary: "Delete a batch of old history. Call it again while has_more. A dry run, the default, counts",
    body: z.strictObject({
      before: moment,
      dry_run: flag.default(true),
      dag_ids: optional(z.array(text)),
      kinds: optional(z.array(text)),
      batch_size: optional(integer),
    }),
    reply: z.strictObject({
      kinds: z.array(z.strictObject({ kind: z.string(), total: z.int(), has_more: z.boolean() })),
    }),
    async run({ db, body }) {
      const kinds = await call(db, "clean_history", body);
      return JSON.stringify({ kinds: kinds.map((kind) => ({ ...kind, total: Number(kind.total) })) });
    },
  }),
];
