// Puts the engine in the state from which a test's run starts.
import { readMoment } from "../sdk/schedule/moments.ts";
import { resetClock } from "./clock.ts";
import type { Query } from "./database.ts";
import type { DagRunOptions, RunOptions, TaskRunOptions } from "./types.ts";

export interface StartedRun {
  dagId: string;
  runId: string;
  runKey: string;
  versionKey: number;
}

/** Every DAG can run, in pools that have no limit, and none does unless it is asked to. */
export const switchOffSchedules = `
  update millrace_engine.dags set is_paused = false;
  update millrace_engine.plans set is_active = false, fire_at = null, extend_at = null;
  delete from millrace_engine.asset_subscriptions;
  select millrace.set_pool(name, null) from millrace_engine.limits where kind = 'pool' and not is_defined`;

/** Kills what still runs, without the teardowns and callbacks that cancelling would bring. */
export async function abandonRuns(query: Query): Promise<void> {
  await query(`
    select seize_run(run_key) from runs where end_date is null order by run_key;
    select withdraw_instances(r.run_key, array(
      select (ti.task_key, ti.map_index)::instance from task_instances ti
      where ti.run_key = r.run_key and state_bit(ti.state) = 0
    ), 'The test has ended') from runs r where r.end_date is null;
    update runs set state = 'failed', end_date = current_moment() where end_date is null;
    delete from schedule_faults;
    delete from callbacks where state = 'queued';
    select millrace_jobs.complete_jobs(array(select id from millrace_jobs.jobs))`);
}

export async function setScene(query: Query, { keepHistory }: RunOptions): Promise<void> {
  if (!keepHistory) {
    await query(
      `select delete_runs(array(select run_key from runs)); delete from asset_updates; ${resetClock}`,
    );
  }
}

const columns = `d.dag_id as "dagId", r.run_id as "runId", r.run_key as "runKey", r.version_key as "versionKey"`;

async function triggerByHand(
  query: Query,
  dagId: string,
  { conf = {}, logicalDate }: RunOptions,
): Promise<void> {
  const [dag] = await query<{ timezone: string | null }>(
    "select timezone from millrace.dags where dag_id = $1",
    [dagId],
  );
  await query("select millrace.trigger_dag($1, $2, logical_date => $3)", [
    dagId,
    typeof conf === "string" ? conf : JSON.stringify(conf),
    logicalDate === undefined ? null : readMoment("logicalDate", logicalDate, dag?.timezone ?? "UTC"),
  ]);
}

async function triggerByEvents(query: Query, dagId: string, options: DagRunOptions): Promise<void> {
  if (options.conf !== undefined || options.logicalDate !== undefined) {
    throw new Error(
      "A run that assetEvents start has no conf, and is dated when it starts. Leave those out.",
    );
  }
  await query(
    `select subscribe_to_assets(d.dag_key, v.schedule - 'startDate' - 'endDate')
     from dags d join dag_versions v using (version_key) where d.dag_id = $1`,
    [dagId],
  );
  for (const { uri, extra = {} } of options.assetEvents ?? []) {
    await query("select millrace.emit_asset_event($1, $2)", [uri, JSON.stringify(extra)]);
  }
  await query("select consume_asset_events(dag_key_of($1))", [dagId]);
  await query("delete from asset_subscriptions; delete from asset_deliveries");
}

export async function startRun(query: Query, dagId: string, options: DagRunOptions): Promise<StartedRun> {
  await (options.assetEvents ? triggerByEvents : triggerByHand)(query, dagId, options);
  const [run] = await query<StartedRun>(
    `select ${columns} from runs r join dags d using (dag_key) where r.end_date is null`,
  );
  if (!run) throw new Error(`These assetEvents don't meet the schedule of the DAG "${dagId}".`);
  return run;
}

/** Throws if a custom timetable has failed to give the run its interval, which a scheduler would retry for ever. */
export async function checkTimetable(query: Query, dagId: string): Promise<void> {
  const [fault] = await query<{ message: string }>(
    "select message from millrace.schedule_errors where dag_id = $1",
    [dagId],
  );
  if (fault) throw new Error(`The timetable of "${dagId}" failed: ${fault.message}`);
}

async function giveResults(
  query: Query,
  run: StartedRun,
  taskKey: number,
  options: TaskRunOptions,
): Promise<void> {
  for (const [taskId, value] of Object.entries(options.upstream ?? {})) {
    const given = await query(
      `with place as (
         select t.task_key, case when t.scope_key = own.scope_key then $5::integer else -1 end as map_index,
           $6::json as value
         from tasks t join tasks own using (version_key)
         where version_key = $2 and own.task_key = $3 and t.task_key = $4 and t.task_key <> own.task_key
       ), results as (
         -- Also field by field, as multipleOutputs pushes them.
         insert into xcoms
         select distinct on (x.key) $1::bigint, task_key, map_index, x.key, x.value from place p, lateral (
           select 'return_value', p.value, 0 where p.value is not null
           union all select *, 1 from json_each(case when json_typeof(p.value) = 'object' then p.value end)
         ) x (key, value, rank) order by x.key, x.rank
       )
       insert into task_instances (run_key, task_key, map_index, state, direct_pending, required_pending)
       select $1, task_key, map_index, 'success', 0, 0 from place returning true`,
      [
        run.runKey,
        run.versionKey,
        taskKey,
        await taskKeyOf(query, run, taskId),
        options.mapIndex ?? -1,
        JSON.stringify(value),
      ],
    );
    if (given.length === 0) throw new Error(`upstream names "${taskId}", which is the task under test.`);
  }
}

async function taskKeyOf(query: Query, { dagId }: StartedRun, taskId: string): Promise<number> {
  const [task] = await query<{ key: number }>("select task_key_of($1, $2) as key", [dagId, taskId]);
  return Number(task?.key);
}

/** Stores the item that a mapped task is to get. */
async function chooseItem(
  query: Query,
  run: StartedRun,
  taskKey: number,
  taskId: string,
  mapIndex: number,
): Promise<void> {
  const [scope] = await query<{ key: number; expansion: string }>(
    `select s.task_key as key, s.expansion::text from tasks t
     join tasks s on (s.version_key, s.task_key) = (t.version_key, t.scope_key)
     where t.version_key = $1 and t.task_key = $2`,
    [run.versionKey, taskKey],
  );
  if (!scope && mapIndex === -1) return;
  if (!scope) throw new Error(`The task "${taskId}" is not mapped, so it has no item ${mapIndex}.`);
  if (mapIndex < 0)
    throw new Error(`The task "${taskId}" is mapped. Choose an item by its map index, from 0.`);

  const stored = await query(
    `insert into mapped_items select $1::bigint, $2, $3::integer, item
     from unnest(expansion_items($1, $4, 2147483647)) with ordinality i (item, n) where n = $3 + 1 returning true`,
    [run.runKey, scope.key, mapIndex, scope.expansion],
  ).catch((cause: { code?: string }) => {
    if (cause.code !== "MR002") throw cause as Error;
    throw new Error(
      `The task "${taskId}" is mapped over another task's result. Give that as upstream, or run the whole DAG.`,
    );
  });
  if (stored.length === 0)
    throw new Error(`The list that "${taskId}" is mapped over has no item ${mapIndex}.`);
}

/**
 * Makes a run that holds only the given upstream results, and the task's item. It never ends by itself, so the DAG's
 * callbacks stay quiet.
 */
export async function startBareRun(
  query: Query,
  dagId: string,
  taskId: string,
  options: TaskRunOptions,
): Promise<StartedRun & { taskKey: number }> {
  const run = await startRun(query, dagId, options);
  const taskKey = await taskKeyOf(query, run, taskId);
  await query("delete from task_instances where run_key = $1", [run.runKey]);
  await query("update runs set unfinished = 2 where run_key = $1", [run.runKey]);
  await giveResults(query, run, taskKey, options);
  await chooseItem(query, run, taskKey, taskId, options.mapIndex ?? -1);
  return { ...run, taskKey };
}

/** With nothing to wait for, it runs whatever its trigger rule. Its retries, and its groups', count as used, so it makes one try. */
export async function addTask(
  query: Query,
  runKey: string,
  taskKey: number,
  mapIndex: number,
): Promise<void> {
  await query(
    `insert into task_instances (run_key, task_key, map_index, direct_pending, required_pending, cleared_tries)
     select run_key, task_key, $3, 0, 0, -t.retries from runs r join tasks t using (version_key)
     where run_key = $1 and task_key = $2`,
    [runKey, taskKey, mapIndex],
  );
  await query(
    `insert into group_tries (run_key, group_id, map_index, retries_made, is_failing)
     select run_key, id, case when p.is_per_item then $3 else -1 end, p.retries, false
     from runs join tasks t using (version_key), unnest(t.retry_groups) id, group_policy(version_key, id) p
     where run_key = $1 and task_key = $2`,
    [runKey, taskKey, mapIndex],
  );
  if (mapIndex >= 0) await query("insert into mapped_tasks values ($1, $2, 1, 0)", [runKey, taskKey]);
}
