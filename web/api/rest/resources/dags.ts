import { z } from "@hono/zod-openapi";
import {
  absent,
  bool,
  columns,
  dictionary,
  type Field,
  type Fields,
  int,
  json,
  listOf,
  lookUp,
  maybe,
  object,
  oneOf,
  orNull,
  scalar,
  string,
  strings,
  time,
} from "../layer/fields.ts";
import { resource } from "../layer/resource.ts";

export const runStates = ["queued", "running", "success", "failed"] as const;
export const bundleName = "'dags-folder'::text";
export const no = bool("false::boolean");
export const zero = int("0::integer");

export const ofDag: Fields = { dag_id: string("x.dag_id"), dag_display_name: string("x.dag_id") };

/** Airflow has a UUID where Millrace has a name of several parts. */
export const uuidOf = (...parts: string[]): Field =>
  scalar(
    `encode(substr(sha256(convert_to(concat_ws(chr(1), ${parts.join(", ")}), 'UTF8')), 1, 16), 'hex')::uuid`,
    z.guid(),
  );

const versionFields = (view: string): Fields => ({
  id: uuidOf(`${view}.dag_id`, `${view}.dag_version`),
  version_number: int(`${view}.dag_version`),
  dag_id: string(`${view}.dag_id`),
  dag_display_name: string(`${view}.dag_id`),
  bundle_name: string(bundleName),
  bundle_version: absent,
  bundle_url: absent,
  created_at: time(`${view}.created_at`),
});

const itsVersion = "millrace.dag_versions v where v.dag_id = x.dag_id and v.dag_version = x.dag_version";
export const versionOfRow = lookUp(object(versionFields("v")), itsVersion);
export const versionsOfRow = listOf(object(versionFields("v")), itsVersion);

export const versions = resource({
  noun: "DAG version",
  plural: "dag_versions",
  from: "millrace.dag_versions",
  fields: versionFields("x"),
  order: "x.dag_id, x.dag_version",
  orderings: { id: "x.created_at" },
});

const owners = "coalesce(regexp_split_to_array(x.owner, '\\s*,\\s*'), '{}')";

const dagFields: Fields = {
  ...ofDag,
  is_paused: bool("x.is_paused"),
  is_stale: bool("x.is_removed"),
  last_parsed_time: time("x.changed_at"),
  last_parse_duration: absent,
  last_expired: absent,
  bundle_name: string(bundleName),
  bundle_version: absent,
  relative_fileloc: orNull(string("x.filename")),
  fileloc: string("coalesce(x.filename, '')"),
  file_token: string("coalesce(x.filename, '')"),
  description: orNull(string("x.description")),
  timetable_summary: orNull(string("x.schedule")),
  timetable_description: string("coalesce(x.schedule, 'Never, external triggers only')"),
  tags: listOf(object({ name: string("tag"), ...ofDag }), "unnest(x.tags) tag"),
  max_active_tasks: int("coalesce(x.max_active_tasks, -1)"),
  max_active_runs: int("x.max_active_runs"),
  max_consecutive_failed_dag_runs: zero,
  has_task_concurrency_limits: bool("x.has_task_limits"),
  has_import_errors: bool("x.has_import_error"),
  next_dagrun_logical_date: orNull(time("x.next_logical_date")),
  next_dagrun_data_interval_start: orNull(time("x.next_data_interval_start")),
  next_dagrun_data_interval_end: orNull(time("x.next_data_interval_end")),
  next_dagrun_run_after: orNull(time("x.next_run_at")),
  owners: strings(owners),
};

export const dags = resource({
  noun: "DAG",
  plural: "dags",
  from: "millrace.dags",
  fields: dagFields,
  order: "x.dag_id",
  orderings: {
    next_dagrun: "x.next_logical_date",
    state: "x.last_run_state",
    start_date: "x.last_run_at",
    last_run_state: "x.last_run_state",
    last_run_start_date: "x.last_run_at",
  },
});

/** `list` is JSON in the format of dags.params. */
export const paramsOf = (list: string): Field =>
  dictionary(`(
  select coalesce(json_object_agg(p ->> 'name', json_build_object(
    'value', p -> 'default', 'description', p -> 'description', 'schema', p::jsonb - '{name,default,description}'::text[]
  )), '{}') from json_array_elements(${list}) p)`);

export const dagDetails = resource({
  ...dags,
  noun: "detailed DAG",
  fields: {
    ...dagFields,
    catchup: bool("x.catchup = 'true'"),
    dag_run_timeout: orNull(string("'PT' || date_part('epoch', x.run_timeout) || 'S'")),
    asset_expression: orNull(
      dictionary(
        "case jsonb_typeof(x.asset_condition) when 'string' then jsonb_build_object('all', array[x.asset_condition]) else x.asset_condition end",
      ),
    ),
    doc_md: orNull(string("x.docs ->> 'docMd'")),
    ...columns(maybe(time), "start_date", "end_date"),
    is_paused_upon_creation: absent,
    params: paramsOf("x.params"),
    render_template_as_native_obj: no,
    template_search_path: absent,
    timezone: orNull(string("x.timezone")),
    last_parsed: time("x.changed_at"),
    default_args: absent,
    owner_links: absent,
    is_favorite: no,
    concurrency: int("coalesce(x.max_active_tasks, -1)"),
    latest_dag_version: versionOfRow,
  },
});

export const tags = resource({
  noun: "tag",
  plural: "tags",
  from: "(select distinct unnest(tags) as name from millrace.dags)",
  fields: [string("x.name")],
  order: "x.name",
  orderings: { name: "x.name" },
});

export const dagStats = resource({
  ...dags,
  noun: "DAG statistics",
  fields: {
    ...ofDag,
    stats: listOf(
      object({ state: oneOf("s.state", runStates), count: int("coalesce(r.count, 0)") }),
      `unnest('{${runStates.join()}}'::text[]) with ordinality s (state, place)
       left join (select state, count(*) from millrace.dag_runs where dag_id = x.dag_id group by 1) r using (state)
       order by s.place`,
    ),
  },
});

export const sources = resource({
  noun: "DAG source",
  plural: "dag_sources",
  from: "millrace.dag_sources",
  fields: { ...ofDag, content: orNull(string("x.source")), version_number: int("x.dag_version") },
  order: "x.dag_version, x.filename",
});

function timeDelta(interval: string): Field {
  const micros = `(extract(epoch from ${interval}) * 1e6)`;
  const parts = object({
    __type: string("'TimeDelta'::text"),
    days: int(`div(${micros}, 86400e6)`),
    seconds: int(`div(${micros} % 86400e6, 1e6)`),
    microseconds: int(`(${micros} % 1e6)::integer`),
  });
  return orNull(json(`case when ${interval} is not null then ${parts.shown} end`, parts.schema));
}

export const tasks = resource({
  noun: "task",
  plural: "tasks",
  from: "(select * from millrace.tasks where is_current)",
  fields: {
    ...columns(string, "task_id", "trigger_rule", "queue", "pool"),
    task_display_name: string("x.task_id"),
    owner: orNull(string("x.owner")),
    ...columns(maybe(time), "start_date", "end_date"),
    ...columns(bool, "depends_on_past", "wait_for_downstream", "retry_exponential_backoff", "is_mapped"),
    ...columns(int, "retries", "pool_slots", "priority_weight"),
    ...columns(timeDelta, "execution_timeout", "retry_delay"),
    downstream_task_ids: listOf(
      string("e.downstream_task_id"),
      "millrace.task_edges e where (e.dag_id, e.dag_version, e.upstream_task_id) = (x.dag_id, x.dag_version, x.task_id) order by 1",
    ),
    doc_md: orNull(string("x.docs ->> 'docMd'")),
    operator_name: string("x.operator"),
    class_ref: object({ module_path: string("'millrace'::text"), class_name: string("x.operator") }),
    extra_links: strings("'{}'::text[]"),
    weight_rule: absent,
    ui_color: absent,
    ui_fgcolor: absent,
    template_fields: absent,
    params: absent,
  },
  order: "x.task_id, x.dag_id",
});
