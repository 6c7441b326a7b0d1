import { readFile } from "node:fs/promises";
import path from "node:path";
import type pg from "pg";
import type { Installation } from "../rig/installation.ts";
import { connect } from "../rig/server.ts";
import type { Bench } from "../scenario.ts";

const tablesOfRuns = ["past_tries", "mapped_tasks", "mapped_items", "xcoms", "log_chunks", "rendered_fields"];

const runColumns = {
  run_type: "case when c.is_manual then 'manual' else 'scheduled' end::millrace_engine.run_type",
  run_id:
    "case when c.is_manual then 'manual__' else 'scheduled__' end || millrace_engine.iso_time(c.moment)",
  logical_date: "c.moment",
  data_interval_start: "c.moment",
  data_interval_end: "c.moment",
  triggered_by: "case when c.is_manual then x.triggered_by end",
};

/** The columns come from the catalog, so a copy holds whatever the engine writes today. Times move with the run. */
async function copyRows(
  client: pg.Client,
  table: string,
  special: Record<string, string> = {},
): Promise<void> {
  const { rows } = await client.query<{ name: string; isTime: boolean }>(
    `select column_name as name, udt_name = 'timestamptz' as "isTime" from information_schema.columns
     where (table_schema, table_name, is_generated) = ('millrace_engine', $1, 'NEVER')`,
    [table],
  );
  const given: Record<string, string> = { run_key: "c.run_key", ...special };
  const values = rows.map(
    ({ name, isTime }) =>
      given[name] ?? (isTime ? `c.moment + (x.${name} - c.model_moment) * c.stretch` : `x.${name}`),
  );
  // The offsets keep the rows in the order of their runs, as the engine leaves them.
  await client.query(`
    create temporary table model_${table} as select * from millrace_engine.${table};
    create index on model_${table} (run_key);
    analyze model_${table};
    insert into millrace_engine.${table} (${rows.map(({ name }) => name).join()}) overriding system value
    select ${values.join()}
    from (select * from public.copies order by run_key offset 0) c,
      lateral (select * from model_${table} m where m.run_key = c.model_key offset 0) x;
    drop table model_${table}`);
}

/** Multiplies the runs whose ids start with `model_` into a history, and then deletes them. Nothing may be running. */
export async function multiplyModels(bench: Bench, site: Installation, instances: number): Promise<void> {
  const { client } = site;
  await client.query(await readFile(path.join(import.meta.dirname, "plan-runs.sql"), "utf8"), [instances]);
  const second = await connect(site.url, bench.cleanUps);

  async function copyTheRest(): Promise<void> {
    await copyRows(client, "runs", runColumns);
    for (const table of tablesOfRuns) await copyRows(client, table);
  }
  await Promise.all([copyRows(second, "task_instances"), copyTheRest()]);

  await client.query(`
    select setval(pg_get_serial_sequence('millrace_engine.runs', 'run_key'), max(run_key)) from public.copies;
    drop table public.copies;
    select millrace.delete_run(dag_id, run_id) from millrace.dag_runs where run_id like 'model\\_%';
    insert into millrace_engine.audit_events (logged_at, database_login, door, action, dag_id, run_id, details)
    select queued_at, session_user, triggered_by, 'trigger_dag', dag_id, run_id, '{}'
    from millrace_engine.runs where run_type = 'manual' order by run_key`);
}
