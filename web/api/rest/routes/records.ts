import { sql } from "kysely";
import { absent, columns, int, maybe, orNull, string, time } from "../layer/fields.ts";
import { among, compare, equals, filter, pattern, range } from "../layer/filters.ts";
import { integer, many, moment, text } from "../layer/inputs.ts";
import { resource } from "../layer/resource.ts";
import { getRoute, listRoute } from "../layer/route.ts";
import { bundleName } from "../resources/dags.ts";

const importErrors = resource({
  noun: "import error",
  plural: "import_errors",
  from: "millrace.import_errors",
  fields: {
    import_error_id: int("x.import_error_id"),
    timestamp: time("x.reported_at"),
    filename: string("x.filename"),
    bundle_name: string(bundleName),
    stack_trace: string(
      "concat_ws(chr(10), x.message, coalesce(x.stack_trace, 'at ' || x.source_filename || ':' || x.line))",
    ),
  },
  order: "x.filename",
});

const owner = "coalesce(x.username, x.database_login)";
const mapIndex = "(x.details ->> 'map_index')::integer";

const eventLogs = resource({
  noun: "event log",
  plural: "event_logs",
  from: "millrace.audit_log",
  fields: {
    event_log_id: int("x.audit_id"),
    when: time("x.logged_at"),
    event: string("x.action"),
    owner: string(owner),
    door: string("x.door"),
    ...columns(maybe(string), "dag_id", "run_id", "task_id", "subject"),
    dag_display_name: orNull(string("x.dag_id")),
    task_display_name: orNull(string("x.task_id")),
    map_index: orNull(int(mapIndex)),
    try_number: absent,
    logical_date: absent,
    extra: string("x.details::text"),
  },
  order: "x.audit_id",
  orderings: { dttm: "x.logged_at" },
});

const searchable = {
  dag_id: "x.dag_id",
  run_id: "x.run_id",
  task_id: "x.task_id",
  owner,
  event: "x.action",
  door: "x.door",
};

const callbacks = resource({
  noun: "callback",
  plural: "callbacks",
  from: "millrace.callbacks",
  fields: {
    ...columns(int, "callback_id", "map_index", "task_try_number", "tries"),
    ...columns(string, "dag_id", "run_id", "event", "state"),
    ...columns(maybe(string), "task_id", "error"),
    queued_at: time("x.queued_at"),
    ended_at: orNull(time("x.ended_at")),
  },
  order: "x.callback_id",
});

const callbackLines = resource({
  noun: "callback log line",
  plural: "lines",
  from: "millrace.callback_logs",
  fields: {
    ...columns(int, "try_number", "line_number"),
    logged_at: time("x.logged_at"),
    line: string("x.line"),
  },
  order: "x.try_number, x.line_number",
});

const slaMisses = resource({
  noun: "SLA miss",
  plural: "sla_misses",
  from: "millrace.sla_misses",
  fields: { ...columns(string, "dag_id", "run_id", "task_id"), deadline: time("x.deadline") },
  order: "x.deadline, x.dag_id, x.run_id, x.task_id",
});

const byTask = { dag_id: among("x.dag_id"), run_id: among("x.run_id"), task_id: among("x.task_id") };
const readsLog = { needs: "read_audit_log" };

export const recordRoutes = [
  listRoute(
    "/importErrors",
    importErrors,
    { id: "get_import_errors", summary: "List the files that did not load" },
    { filename_pattern: pattern("x.filename") },
  ),
  getRoute("/importErrors/{import_error_id}", importErrors, {
    id: "get_import_error",
    summary: "Get an import error",
  }),
  listRoute(
    "/eventLogs",
    eventLogs,
    { id: "get_event_logs", summary: "Read the audit log", ...readsLog },
    {
      ...Object.fromEntries(
        Object.entries(searchable).flatMap(([name, value]) => [
          [name, equals(value)],
          [`${name}_pattern`, pattern(value)],
        ]),
      ),
      map_index: equals(mapIndex, integer),
      try_number: equals("null::integer", integer),
      included_events: among("x.action"),
      excluded_events: filter(many(text), (events) => sql`x.action <> all (${events})`),
      before: filter(moment, (end) => compare("x.logged_at", "<", end)),
      after: filter(moment, (start) => compare("x.logged_at", ">", start)),
    },
  ),
  getRoute("/eventLogs/{event_log_id}", eventLogs, {
    id: "get_event_log",
    summary: "Get an entry of the audit log",
    ...readsLog,
  }),
  listRoute(
    "/callbacks",
    callbacks,
    { id: "get_callbacks", summary: "List callbacks that are owed or done" },
    { ...byTask, state: among("x.state"), event: among("x.event") },
  ),
  listRoute("/callbacks/{callback_id}/logs", callbackLines, {
    id: "get_callback_logs",
    summary: "Read what a callback printed",
  }),
  listRoute(
    "/slaMisses",
    slaMisses,
    { id: "get_sla_misses", summary: "List tasks that missed their SLA" },
    { ...byTask, ...range("deadline") },
  ),
];
