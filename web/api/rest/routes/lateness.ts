import { z } from "@hono/zod-openapi";
import { bool, columns, maybe, oneOf, orNull, string, time } from "../layer/fields.ts";
import { among, equals, range } from "../layer/filters.ts";
import { flag } from "../layer/inputs.ts";
import { resource } from "../layer/resource.ts";
import { listRoute } from "../layer/route.ts";

const kinds = ["not_started", "not_ended", "slow"] as const;

const lateRuns = resource({
  noun: "late run",
  plural: "late_runs",
  from: "millrace.late_runs",
  fields: {
    ...columns(string, "dag_id", "message"),
    dag_run_id: string("x.run_id"),
    kind: oneOf("x.kind", kinds),
    ...columns(time, "deadline", "raised_at"),
    ...columns(maybe(time), "closed_at", "logical_date", "due_at"),
    ...columns(bool, "is_open", "has_run"),
    outcome: orNull(string("x.outcome")),
  },
  order: "x.raised_at, x.dag_id, x.run_id, x.kind",
});

export const latenessRoutes = [
  listRoute(
    "/lateRuns",
    lateRuns,
    { id: "get_late_runs", summary: "List the alarms for runs that were late" },
    {
      dag_id: among("x.dag_id"),
      dag_run_id: among("x.run_id"),
      kind: among("x.kind", z.enum(kinds)),
      is_open: equals("x.is_open", flag),
      ...range("raised_at"),
    },
  ),
];
