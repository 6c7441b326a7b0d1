import { z } from "@hono/zod-openapi";
import { call } from "../../../../db/client/call.ts";
import { columns, maybe, oneOf, string, time } from "../layer/fields.ts";
import { among, range } from "../layer/filters.ts";
import { localMoment, optional, text } from "../layer/inputs.ts";
import { resource } from "../layer/resource.ts";
import { listRoute, route } from "../layer/route.ts";

const interval = {
  dag_id: string("x.dag_id"),
  ...columns(time, "logical_date", "data_interval_start", "data_interval_end"),
};

const planStates = ["planned", "moved", "skipped"] as const;

const upcomingRuns = resource({
  noun: "upcoming run",
  plural: "upcoming_runs",
  from: "millrace.upcoming_runs",
  fields: {
    ...interval,
    dag_run_id: string("x.run_id"),
    state: oneOf("x.state", planStates),
    ...columns(time, "run_at", "original_run_at"),
    ...columns(maybe(string), "changed_by", "reason"),
  },
  order: "x.run_at, x.dag_id, x.logical_date",
});

const missedIntervals = resource({
  noun: "missed interval",
  plural: "missed_intervals",
  from: "millrace.missed_intervals",
  fields: {
    ...interval,
    ...columns(time, "last_logical_date", "passed_at"),
    reason: string("x.reason"),
    ...columns(maybe(string), "skipped_by", "skip_reason"),
  },
  order: "x.logical_date, x.dag_id, x.data_interval_end",
});

const scheduleErrors = resource({
  noun: "schedule error",
  plural: "schedule_errors",
  from: "millrace.schedule_errors",
  fields: { ...columns(string, "dag_id", "stage", "message"), failed_at: time("x.failed_at") },
  order: "x.dag_id, x.stage",
});

const byDag = { dag_id: among("x.dag_id") };
const upcomingPath = "/dags/{dag_id}/upcomingRuns/{dag_run_id}";
const reason = optional(text);
const inDagsZone = "Without an offset, it is read in the DAG's zone.";

export const scheduleRoutes = [
  listRoute(
    "/upcomingRuns",
    upcomingRuns,
    { id: "get_upcoming_runs", summary: "List the next scheduled runs" },
    { ...byDag, state: among("x.state", z.enum(planStates)), ...range("run_at") },
  ),
  route(`POST ${upcomingPath}/skip`, {
    id: "skip_run",
    summary: "Leave out an upcoming run",
    body: z.strictObject({ reason }),
    run: async ({ db, params: { dag_id, dag_run_id }, body }) =>
      void (await call(db, "skip_run", { dag_id, run_id: dag_run_id, ...body })),
  }),
  route(`POST ${upcomingPath}/move`, {
    id: "move_run",
    summary: "Give an upcoming run another start",
    body: z.strictObject({ run_at: z.literal("now").or(localMoment).describe(inDagsZone), reason }),
    run: async ({ db, params: { dag_id, dag_run_id }, body }) =>
      void (await call(db, "move_run", { dag_id, run_id: dag_run_id, ...body })),
  }),
  route(`POST ${upcomingPath}/restore`, {
    id: "restore_run",
    summary: "Undo a skip or a move",
    run: async ({ db, params: { dag_id, dag_run_id } }) =>
      void (await call(db, "restore_run", { dag_id, run_id: dag_run_id })),
  }),
  route("POST /dags/{dag_id}/planAhead", {
    id: "plan_ahead",
    summary: "Have a DAG's upcoming runs listed up to a date",
    body: z.strictObject({ until: localMoment.describe(inDagsZone) }),
    reply: z.strictObject({ is_planned: z.boolean().describe("If false, ask again in a moment.") }),
    run: async ({ db, params: { dag_id }, body }) =>
      JSON.stringify({ is_planned: await call(db, "plan_ahead", { dag_id, ...body }) }),
  }),
  listRoute(
    "/missedIntervals",
    missedIntervals,
    { id: "get_missed_intervals", summary: "List intervals that were passed over" },
    { ...byDag, ...range("logical_date") },
  ),
  listRoute(
    "/scheduleErrors",
    scheduleErrors,
    { id: "get_schedule_errors", summary: "List timetables that are failing" },
    byDag,
  ),
];
