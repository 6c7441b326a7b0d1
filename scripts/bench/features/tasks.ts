import { type Feature, type Input, PAGE } from "./feature.ts";

function changes({ dagId, tasks }: Input): Feature[] {
  const [inSql, inGraphql] = [`'${dagId}', 'live'`, `dagId: "${dagId}", runId: "live"`];
  const clear = `select * from clear_tasks(${inSql})`;
  const mark = `select * from mark_task(${inSql}, 'task_0', 'success', downstream => true)`;
  const live = `task_instances where dag_id = '${dagId}' and run_id = 'live'`;
  const last = `task_${tasks - 1}`;
  return [
    {
      name: "clear",
      prepare: mark,
      sql: clear,
      cli: ["tasks", "clear", dagId, "--run-id", "live", "-y"],
      graphql: `mutation { clearTasks(${inGraphql}) { taskId } }`,
      rest: [`/dags/${dagId}/clearTaskInstances`, { dag_run_id: "live", dry_run: false, only_failed: false }],
      expect: { rows: tasks, of: `${live} and state is distinct from 'success'` },
    },
    {
      name: "mark with downstream",
      sql: mark,
      cli: ["tasks", "mark", dagId, "task_0", "live", "success", "-d", "-y"],
      graphql: `mutation { markTask(${inGraphql}, taskId: "task_0", state: "success", downstream: true) { taskId } }`,
      rest: [
        `/dags/${dagId}/dagRuns/live/taskInstances/task_0`,
        { new_state: "success", include_downstream: true },
        "PATCH",
      ],
      undo: clear,
      expect: { rows: tasks, of: `${live} and state = 'success'` },
    },
    {
      name: "hold",
      sql: `select hold_task(${inSql}, '${last}')`,
      cli: ["tasks", "hold", dagId, last, "live"],
      graphql: `mutation { holdTask(${inGraphql}, taskId: "${last}") }`,
      rest: [`/dags/${dagId}/dagRuns/live/taskInstances/${last}/hold`, {}],
      undo: `select release_task(${inSql}, '${last}')`,
      expect: { rows: 1, of: "holds" },
    },
    {
      name: "why a task waits",
      sql: `select * from why_waiting(${inSql}, '${last}')`,
      cli: ["tasks", "why-waiting", dagId, last, "live", "-o", "json"],
      graphql: `{ whyWaiting(${inGraphql}, taskId: "${last}") { reason message } }`,
      rest: [`/dags/${dagId}/dagRuns/live/taskInstances/${last}/whyWaiting`],
      expect: { rows: 1 },
    },
  ];
}

function readings({ dagId, tasks, logDagId, entries }: Input): Feature[] {
  return [
    {
      name: "list a run's tasks",
      sql: `select * from task_instances where dag_id = '${dagId}' and run_id = 'done'`,
      cli: ["tasks", "states-for-dag-run", dagId, "done", "-o", "json"],
      graphql: `{ dagRun(dagId: "${dagId}", runId: "done") { taskInstances(first: ${PAGE}) { nodes { taskId state startDate duration } } } }`,
      rest: [`/dags/${dagId}/dagRuns/done/taskInstances?limit=${PAGE}`],
      expect: { rows: Math.min(tasks, PAGE) },
    },
    {
      name: "list a DAG's tasks",
      sql: `select * from tasks where dag_id = '${dagId}' and is_current`,
      cli: ["tasks", "list", dagId],
      graphql: `{ tasks(first: ${PAGE}, filter: { dagId: { equalTo: "${dagId}" } }) { nodes { taskId operator pool } } }`,
      rest: [`/dags/${dagId}/tasks`],
      expect: { rows: Math.min(tasks, PAGE) },
    },
    {
      name: "read a log",
      sql: `select * from read_log('${logDagId}', 'done', 'task_0', 1)`,
      cli: ["tasks", "logs", logDagId, "task_0", "done"],
      graphql: `{ readLog(dagId: "${logDagId}", runId: "done", taskId: "task_0", tryNumber: 1, maxLines: 10000) { line } }`,
      rest: [`/dags/${logDagId}/dagRuns/done/taskInstances/task_0/logs/1`],
      expect: { rows: Math.min(entries, 10_000) },
    },
  ];
}

export const taskFeatures = (input: Input): Feature[] => [...changes(input), ...readings(input)];
