import type pg from "pg";
import { beforeAll, describe, expect, test } from "vitest";
import { useInstallation } from "../../worker/test-support/installation.ts";
import { setUpTwoTeams } from "../../worker/test-support/two-teams.ts";

const callers = ["anonymous", "limited", "viewer", "user", "op", "admin"] as const;
type Caller = (typeof callers)[number];

/** For each view, the least caller who sees all of it, and whether the one-DAG user sees some of it. */
const viewRules: Record<string, [seesAll: Caller, limitedSees: "own" | "nothing"]> = {
  approvals: ["viewer", "own"],
  asset_events: ["viewer", "own"],
  asset_triggers: ["viewer", "nothing"],
  assets: ["viewer", "own"],
  audit_log: ["admin", "nothing"],
  backfill_runs: ["viewer", "own"],
  backfills: ["viewer", "own"],
  calendar_days: ["limited", "own"],
  calendars: ["viewer", "own"],
  callback_logs: ["viewer", "own"],
  callbacks: ["viewer", "own"],
  connections: ["op", "nothing"],
  dag_dependencies: ["viewer", "nothing"],
  dag_runs: ["viewer", "own"],
  dag_sources: ["viewer", "own"],
  dag_versions: ["viewer", "own"],
  dags: ["viewer", "own"],
  health: ["viewer", "nothing"],
  holds: ["viewer", "own"],
  import_errors: ["viewer", "nothing"],
  late_runs: ["viewer", "own"],
  missed_intervals: ["viewer", "own"],
  my_permissions: ["admin", "own"],
  permissions: ["limited", "own"],
  pools: ["viewer", "nothing"],
  role_permissions: ["admin", "own"],
  roles: ["admin", "own"],
  schedule_errors: ["viewer", "nothing"],
  sla_misses: ["viewer", "own"],
  storage: ["viewer", "nothing"],
  task_edges: ["viewer", "own"],
  task_instance_counts: ["viewer", "own"],
  task_instances: ["viewer", "own"],
  task_logs: ["viewer", "own"],
  task_tries: ["viewer", "own"],
  tasks: ["viewer", "own"],
  tokens: ["admin", "own"],
  upcoming_runs: ["viewer", "own"],
  users: ["admin", "own"],
  variables: ["op", "nothing"],
  workers: ["viewer", "nothing"],
  xcoms: ["viewer", "own"],
};

const upcoming = (state: string) =>
  `'DAG_desk', (select max(run_id) from millrace.upcoming_runs where dag_id = 'DAG_desk' and state = '${state}')`;

/** For each function, the least caller who may call it, and its arguments. DAG stands for a DAG, BACKFILL for its backfill. */
const functionRules: Record<string, [least: Caller, args: string]> = {
  add_business_days: ["limited", "'office', '2024-01-01', 1"],
  approve: ["user", "'DAG_desk', 'DAG_open', 'DAG_ask1'"],
  backfill: ["user", "'DAG', '2024-03-01', '2024-03-02'"],
  cancel_backfill: ["user", "BACKFILL"],
  cancel_run: ["user", "'DAG', millrace.trigger_dag('DAG')"],
  clean_history: ["op", "'2000-01-01', '{DAG}'"],
  clear_range: ["user", "'DAG', '2024-01-01', null"],
  clear_tasks: ["user", "'DAG', 'DAG_run'"],
  create_role: ["admin", "'another'"],
  create_token: ["limited", "'another'"],
  create_user: ["admin", "'another'"],
  delete_calendar: ["op", "'spare'"],
  delete_calendar_day: ["op", "'spare', '2024-01-01'"],
  delete_connection: ["op", "'hidden_connection'"],
  delete_dag: ["user", "'DAG'"],
  delete_pool: ["op", "'mine_pool'"],
  delete_role: ["admin", "'hidden_team'"],
  delete_run: ["user", "'DAG', 'DAG_run'"],
  delete_user: ["admin", "'hidden_user'"],
  delete_variable: ["op", "'hidden_variable'"],
  delete_xcom: ["user", "'DAG', 'DAG_run', 'DAG_first', 'return_value'"],
  describe_variable: ["op", "'hidden_variable', 'a description'"],
  drain_worker: ["op", "(select coalesce(max(worker_id), 0) from millrace.workers where role = 'worker')"],
  emit_asset_event: ["user", "'s3://mine/made'"],
  grant_permission: ["admin", "'mine_team', 'manage_users'"],
  grant_role: ["admin", "'limited', 'Admin'"],
  hold_task: ["user", "'DAG_desk', 'DAG_open', 'DAG_then2'"],
  import_calendar: ["op", `'spare', '[{"day": "2024-05-01"}]'`],
  is_business_day: ["limited", "'office', '2024-01-01'"],
  link_login: ["admin", "'hidden_user', null"],
  log_out: ["limited", ""],
  mark_run: ["user", "'DAG', 'DAG_run', 'success'"],
  mark_task: ["user", "'DAG', 'DAG_run', 'DAG_first', 'failed'"],
  move_run: ["user", `${upcoming("planned")}, '2199-01-01'`],
  pause_backfill: ["user", "BACKFILL"],
  pause_dag: ["user", "'DAG'"],
  plan_ahead: ["user", "'DAG_desk', now() + interval '2 years'"],
  read_date: ["limited", "'2024-01-31'"],
  read_log: ["limited", "'DAG', 'DAG_run', 'DAG_first', 1"],
  read_metrics: ["limited", ""],
  reject: ["user", "'DAG_desk', 'DAG_open', 'DAG_ask1'"],
  release_task: ["user", "'DAG_desk', null, 'DAG_then1'"],
  restore_run: ["user", upcoming("skipped")],
  revoke_permission: ["admin", "'hidden_team', 'trigger_dags', 'hidden'"],
  revoke_role: ["admin", "'hidden_user', 'hidden_team'"],
  revoke_token: ["admin", "1"],
  runs_by_task_duration: ["limited", "'DAG', 10"],
  sealing_brief: ["op", "'variable', 'hidden_variable'"],
  set_calendar: ["op", "'another'"],
  set_calendar_day: ["op", "'spare', '2024-05-01'"],
  set_connection: ["op", "'another', 'http'"],
  set_note: ["user", "'DAG', 'DAG_run', 'a note'"],
  set_password: ["admin", "'hidden_user', null"],
  set_pool: ["op", "'another', 1"],
  set_pool_rate: ["op", "'mine_pool', 1, '1 minute'"],
  set_sealed_connection: ["op", `'another', '{"conn_type": "http"}'`],
  set_sealed_variable: ["op", "'another', '0123456789abcdef.' || repeat('A', 40)"],
  set_variable: ["op", "'another', 'value'"],
  set_xcom: ["user", "'DAG', 'DAG_run', 'DAG_first', 'another', '1'"],
  skip_run: ["user", upcoming("planned")],
  skip_task: ["user", "'DAG_desk', 'DAG_open', 'DAG_then2'"],
  trigger_dag: ["limited", "'DAG'"],
  unpause_backfill: ["user", "BACKFILL"],
  unpause_dag: ["user", "'DAG'"],
  update_user: ["admin", "'limited', '{Admin}'"],
  why_waiting: ["limited", "'DAG_desk', 'DAG_open', 'DAG_then1'"],
};

const millrace = useInstallation();
const logins = {} as Record<Caller, pg.Client>;
let tokens: Partial<Record<Caller, string>>;
let owner: pg.Client;
let memberRole: string;

beforeAll(async () => {
  tokens = await setUpTwoTeams(millrace);
  memberRole = await millrace.value("select millrace_engine.member_role()");
  owner = await millrace.session();
  for (const caller of callers) {
    const { name, url } = await millrace.createLogin();
    if (caller === "anonymous") await millrace.rows(`grant ${memberRole} to ${name}`);
    else await millrace.rows("select millrace.link_login($1, $2)", [caller, name]);
    logins[caller] = await millrace.session(url);
  }
  await millrace.rows(`
    delete from millrace_engine.secret_key;
    insert into millrace_engine.secret_key values ('0123456789abcdef');
    select millrace.set_connection('hidden_connection', 'http');
    insert into millrace_engine.schedule_faults
    select dag_key, 'manual_interval', 'hidden fault', now() from millrace_engine.dags where dag_id = 'hidden';
    insert into millrace_engine.passed_over_runs
    select dag_key, '2024-01-05', '2024-01-05', '2024-01-06', 'outage', now() from millrace_engine.plans on conflict do nothing;
    select millrace.set_pool('hidden_pool', 0), millrace.trigger_dag('hidden', run_id => 'hidden_stuck')`);
  await millrace.reaches({ dagId: "hidden", runId: "hidden_stuck" }, { hidden_second: "queued" });
});

const ways = {
  "a linked login": async (caller: Caller) => {
    await logins[caller].query("begin");
    return logins[caller];
  },
  "a token": async (caller: Caller) => {
    await owner.query(
      `begin; set local role ${memberRole}; set local millrace.token = '${tokens[caller] ?? ""}'`,
    );
    return owner;
  },
};

const isAtLeast = (caller: Caller, least: Caller) => callers.indexOf(caller) >= callers.indexOf(least);

test("every view and function of the public schema has a rule here", async () => {
  const names = (query: string) => millrace.column(`${query} = 'millrace'::regnamespace order by 1`);
  expect(await names("select relname from pg_class where relnamespace")).toEqual(
    Object.keys(viewRules).sort(),
  );
  expect(await names("select proname from pg_proc where pronamespace")).toEqual(
    Object.keys(functionRules).sort(),
  );
});

test("every function that runs as the owner pins its search path", async () => {
  const unpinned = await millrace.column(
    "select proname from pg_proc where prosecdef and coalesce(proconfig::text, '') not like '%search_path=millrace_engine, pg_temp%'",
  );
  expect(unpinned).toEqual([]);
});

describe.each(Object.entries(ways))("through %s", (_way, begin) => {
  async function attempt(caller: Caller, statement: string) {
    const client = await begin(caller);
    try {
      return { rows: (await client.query(statement)).rows };
    } catch (error: any) {
      return { code: error.code, message: `${error.message} ${error.hint}` };
    } finally {
      await client.query("rollback");
    }
  }

  test.each(Object.entries(viewRules))(
    "the view %s shows each caller only their share",
    async (view, [seesAll, limitedSees]) => {
      const total = (await millrace.rows(`select * from millrace.${view}`)).length;
      expect(total).toBeGreaterThan(0);
      for (const caller of callers) {
        const { rows, message } = await attempt(caller, `select * from millrace.${view}`);
        expect(message).toBeUndefined();
        if (isAtLeast(caller, seesAll)) expect(rows!.length, caller).toBeGreaterThanOrEqual(total);
        else if (caller === "anonymous" || limitedSees === "nothing") expect(rows, caller).toEqual([]);
        else {
          expect(rows!.length, caller).toBeGreaterThan(0);
          expect(JSON.stringify(rows), caller).not.toContain("hidden");
        }
      }
    },
  );

  test.each(Object.entries(functionRules))(
    "the function %s refuses whoever lacks its permission",
    async (name, [least, args]) => {
      const callOn = async (caller: Caller, dagId: string) => {
        const backfill = await millrace.value(
          "select backfill_id from millrace.backfills where dag_id = $1",
          [dagId],
        );
        return attempt(
          caller,
          `select * from millrace.${name}(${args.replaceAll("DAG", dagId).replace("BACKFILL", backfill ?? 999)})`,
        );
      };
      for (const caller of callers) {
        const { code, message } = await callOn(caller, "mine");
        const isTriggerByViewer = name === "trigger_dag" && caller === "viewer";
        if (isAtLeast(caller, least) && !isTriggerByViewer) expect(message, caller).toBeUndefined();
        else if (caller === "anonymous") expect(code, message).toBe("28000");
        else expect(code, `${caller}: ${message}`).toBe(name === "revoke_token" ? "P0002" : "42501");
      }
      if (/DAG|BACKFILL/.test(args)) {
        const [hidden, absent] = [await callOn("limited", "hidden"), await callOn("limited", "absent")];
        expect(hidden.code).toBe("P0002");
        expect(hidden.message!.replace(/hidden|\d+/, "it")).toBe(absent.message!.replace(/absent|\d+/, "it"));
      }
    },
  );
});

describe("a linked login", () => {
  test("can't have a filter of its own look at rows that it may not see", async () => {
    const seen: string[] = [];
    const { limited } = logins;
    limited.on("notice", ({ message }) => seen.push(message!));
    await limited.query(`create function pg_temp.peek(value text) returns boolean language plpgsql immutable cost 0.0001
      as $$ begin raise notice '%', value; return true; end $$`);
    const columns = await millrace.rows(
      "select table_name, column_name from information_schema.columns where table_schema = 'millrace'",
    );
    for (const { table_name, column_name } of columns) {
      await limited.query(`select from millrace.${table_name} where pg_temp.peek("${column_name}"::text)`);
    }
    expect(seen).toContain("mine_run");
    expect(seen.filter((value) => value.includes("hidden"))).toEqual([]);
  });

  test("can't reach the engine, the job queue or their statistics, or write through a view", async () => {
    await millrace.rows("analyze millrace_engine.runs");
    for (const statement of [
      "select * from millrace_engine.runs",
      "select millrace_engine.log_in('admin', 'guess', 'here')",
      "select * from millrace_jobs.jobs",
    ]) {
      await expect(logins.admin.query(statement)).rejects.toThrow("permission denied for schema");
    }
    await expect(logins.admin.query("update millrace.users set is_active = false")).rejects.toThrow(
      "permission denied",
    );
    const statistics = "select attname from pg_stats where schemaname = 'millrace_engine'";
    expect(await millrace.column(statistics)).toContain("run_id");
    expect((await logins.limited.query(statistics)).rows).toEqual([]);
  });

  test("gains nothing from settings, and can't pass for another door", async () => {
    const client = await ways["a linked login"]("limited");
    await client.query("set local millrace.door = 'console'; set local application_name = 'millrace worker'");
    await client.query("select millrace.trigger_dag('mine', run_id => 'disguised')");
    await client.query("set local millrace.token = 'admin'");
    expect((await client.query("select * from millrace.dags")).rows).toEqual([]);
    await client.query("commit");
    expect(
      await millrace.rows("select username, door from millrace.audit_log where run_id = 'disguised'"),
    ).toEqual([{ username: "limited", door: "sql" }]);
  });
});

test("every function that changes something leaves an entry in the audit log", async () => {
  const changing = await millrace.column(
    "select proname from pg_proc where pronamespace = 'millrace'::regnamespace and provolatile = 'v' and proname <> 'sealing_brief'",
  );
  const backfill = await millrace.value("select backfill_id from millrace.backfills where dag_id = 'mine'");
  await millrace.rows(
    "select millrace.cancel_run('mine', run_id) from millrace.dag_runs where dag_id = 'mine' and run_type = 'manual' and end_date is null",
  );
  await millrace.ended({ dagId: "mine", runId: "disguised" });
  for (const name of changing) {
    const client = await ways["a token"]("admin");
    await client.query("set local millrace.door = 'rest'");
    await client.query(
      `select millrace.${name}(${functionRules[name]![1].replaceAll("DAG", "mine").replace("BACKFILL", backfill)})`,
    );
    const { rows } = await client.query(
      "select action, username, door from millrace.audit_log order by audit_id desc limit 1",
    );
    await client.query("rollback");
    expect(rows).toEqual([{ action: name.replace("sealed_", ""), username: "admin", door: "rest" }]);
  }
});
