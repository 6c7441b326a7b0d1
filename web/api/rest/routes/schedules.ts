import { columns, string, time } from "../layer/fields.ts";
import { among, range } from "../layer/filters.ts";
import { resource } from "../layer/resource.ts";
import { listRoute } from "../layer/route.ts";

const interval = {
  dag_id: string("x.dag_id"),
  ...columns(time, "logical_date", "data_interval_start", "data_interval_end"),
};

const upcomingRuns = resource({
  noun: "upcoming run",
  plural: "upcoming_runs",
  from: "millrace.upcoming_runs",
  fields: { ...interval, run_at: time("x.run_at") },
  order: "x.run_at, x.dag_id, x.logical_date",
});

const missedIntervals = resource({
  noun: "missed interval",
  plural: "missed_intervals",
  from: "millrace.missed_intervals",
  fields: { ...interval, ...columns(time, "last_logical_date", "passed_at"), reason: string("x.reason") },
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

export const scheduleRoutes = [
  listRoute(
    "/upcomingRuns",
    upcomingRuns,
    { id: "get_upcoming_runs", summary: "List the next scheduled runs" },
    { ...byDag, ...range("run_at") },
  ),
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
