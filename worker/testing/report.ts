// Reads what came of a run, from the public views.
import type { Query } from "./database.ts";
import type { StartedRun } from "./prepare.ts";
import type { DagRun } from "./types.ts";

/** SQL for `id`, or `id[3]`. */
export function taskName(taskId = "task_id", mapIndex = "map_index"): string {
  return `${taskId} || case when ${mapIndex} >= 0 then '[' || ${mapIndex} || ']' else '' end`;
}

const ofRun = "dag_id = $1 and run_id = $2";

function byTask(value: string, view: string, condition = "true", grouping = ""): string {
  return `(select coalesce(json_object_agg(task, value order by task_id, map_index), '{}') from (
    select task_id, map_index, ${taskName()} as task, ${value} as value from millrace.${view}
    where ${ofRun} and ${condition} ${grouping}) found)`;
}

const perInstance = "group by task_id, map_index";

const report = `
  select run_id as "runId", state, error,
    ${byTask("state", "task_instances")} as states,
    ${byTask("value", "xcoms", "key = 'return_value'")} as results,
    ${byTask("json_object_agg(key, value)", "xcoms", "true", perInstance)} as xcoms,
    ${byTask("error", "task_instances", "error is not null")} as errors,
    ${byTask("try_number", "task_instances")} as tries,
    ${byTask("array_agg(line order by try_number, line_number)", "task_logs", "true", perInstance)} as logs,
    array(
      select jsonb_build_object('task', ${taskName()}) || jsonb_strip_nulls(jsonb_build_object(
        'event', event, 'error', error, 'log', array(
          select line from millrace.callback_logs l where l.callback_id = c.callback_id order by try_number, line_number
        )))
      from millrace.callbacks c where ${ofRun} order by callback_id
    ) as callbacks,
    array(
      select json_build_object('uri', uri, 'extra', extra) from millrace.asset_events
      where source_dag_id = $1 and source_run_id = $2 order by event_id
    ) as "assetEvents",
    array(
      select json_build_object('dagId', d.dag_id, 'conf', r.conf) from millrace_engine.triggered_runs t
      join millrace_engine.runs r on r.run_key = t.triggered_run_key join millrace_engine.dags d using (dag_key)
      where t.run_key = $3 order by r.run_key
    ) as "triggeredRuns"
  from millrace.dag_runs where ${ofRun}`;

export async function readRun(query: Query, { dagId, runId, runKey }: StartedRun): Promise<DagRun> {
  const [{ error, ...run }] = (await query<DagRun>(report, [dagId, runId, runKey])) as [DagRun];
  return { ...run, ...(error && { error }) };
}
