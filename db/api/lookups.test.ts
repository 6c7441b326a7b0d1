import { beforeAll, describe, expect, test } from "vitest";
import { useInstallation } from "../../worker/test-support/installation.ts";

const millrace = useInstallation();
let member: { name: string; url: string };

beforeAll(async () => {
  await millrace.define(`
    for (const name of ["busy", "rare", "idle"]) dag(name, { pausedOnCreation: true }, () => { empty("t"); });
    dag("wide", { pausedOnCreation: true }, () => { for (let n = 0; n < 300; n++) empty("t" + n); });`);
  member = await millrace.createLogin();
  await millrace.rows(`
    select millrace.create_user('ann', roles => '{User}'), millrace.link_login('ann', '${member.name}');
    select millrace.trigger_dag(name, run_id => 'first', logical_date => '2000-01-01') from unnest('{busy,wide}'::text[]) name;
    set local search_path = millrace_engine;
    insert into runs (dag_key, version_key, run_type, state, logical_date, queued_at, end_date, dag_id, run_id, conf)
    select dag_key, version_key, run_type, 'success', logical_date + n * interval '1 hour', queued_at, now(), dag_id, 'r' || n, conf
    from runs, generate_series(1, 10000) n where dag_id = 'busy';
    insert into past_tries
    select run_key, task_key, item, 1, 1, 'failed', 1, now(), now() from task_instances, generate_series(0, 19) item;
    insert into past_tries
    select run_key, task_key, -1, 1, 1, 'failed', 1, now(), now() from runs join task_names using (dag_key) where state = 'success';
    insert into task_instances (run_key, task_key, map_index, state, direct_pending, required_pending)
    select run_key, task_key, item, case when run_key % 10 = 0 then 'failed' else 'success' end::task_state, 0, 0
    from runs join task_names using (dag_key), generate_series(0, 4) item where state = 'success' order by 1;
    insert into xcoms select run_key, task_key, map_index, 'k', '1' from task_instances where map_index < 2;
    select count_instances(20000);
    analyze runs, xcoms, past_tries, task_instances, task_names, dags, uncounted_runs, counted_runs`);
});

test("a DAG shows its last run, and a run who triggered it", async () => {
  const ann = await millrace.session(member.url);
  await ann.query("select millrace.trigger_dag('rare', run_id => 'only', logical_date => '1999-01-01')");
  expect(
    await millrace.rows(`
      select d.dag_id, last_run_id, last_run_state, last_run_at = r.queued_at as is_dated, triggered_by, triggering_user
      from millrace.dags d left join millrace.dag_runs r on (r.dag_id, r.run_id) = (d.dag_id, d.last_run_id) order by 1`),
  ).toMatchObject([
    { dag_id: "busy", last_run_id: "r10000", last_run_state: "success", is_dated: true },
    { dag_id: "idle", last_run_id: null, last_run_state: null },
    { dag_id: "rare", last_run_state: "queued", triggered_by: "sql", triggering_user: "ann" },
    { dag_id: "wide", triggered_by: "sql", triggering_user: null },
  ]);
});

test("the owner, who is no user, has every permission", async () => {
  expect(await millrace.rows("select * from millrace.my_permissions order by 1")).toEqual(
    await millrace.rows("select permission, null as dag_id from millrace.permissions order by 1"),
  );
  expect(await millrace.column("select permission from millrace.my_permissions")).toContain("manage_users");
});

async function rowsReadBy(url: string, table: string, query: string) {
  const session = await millrace.session(url);
  const count = (node: any): number =>
    (node["Relation Name"] === table
      ? (node["Actual Rows"] + (node["Rows Removed by Filter"] ?? 0)) * node["Actual Loops"]
      : 0) + (node.Plans ?? []).reduce((sum: number, each: any) => sum + count(each), 0);
  await session.query("set jit = off");
  const { rows } = await session.query(`explain (analyze, format json) ${query}`);
  return count(rows[0]["QUERY PLAN"][0].Plan);
}

describe.each(["the owner", "a member"])("for %s", (who) => {
  const rowsRead = (table: string, query: string) =>
    rowsReadBy(who === "a member" ? member.url : millrace.url, table, query);
  const latest = (dagId: string) =>
    `select run_id from millrace.dag_runs where dag_id = ${dagId} order by logical_date desc, run_number desc limit 5`;

  test.each([
    latest("'busy'"),
    latest("'rare'"),
    latest("'idle'"),
    `select array(${latest("d.dag_id")}) from millrace.dags d`,
    "select * from millrace.dags where last_run_state = 'success'",
    "select * from millrace.dag_runs where dag_id = 'busy' and run_id = 'r77'",
  ])("history is not walked by: %s", async (query) => {
    expect(await rowsRead("runs", query)).toBeLessThan(50);
  });

  test.each([
    "task_instances order by run_number desc, task_id limit 5",
    "task_instances where state = 'failed' order by run_number desc limit 5",
    "task_instances where dag_id = 'busy' and task_id = 't' order by logical_date desc limit 5",
    "task_instances where dag_id = 'wide' and run_id = 'first' and task_id = 't7'",
    "task_instances where run_state in ('queued', 'running') or run_end_date > '2100-01-01'",
    "task_instance_counts",
  ])("old task instances are not read for %s", async (from) => {
    expect(await rowsRead("task_instances", `select * from millrace.${from}`)).toBeLessThan(
      from.includes("t7") ? 2 : 400,
    );
  });

  test("the latest XComs are found without reading older ones", async () => {
    const query = "select * from millrace.xcoms where dag_id = 'busy' order by logical_date desc limit 5";
    expect(await rowsRead("xcoms", query)).toBeLessThan(50);
  });

  test("a run's conf is masked only for the rows that a sort lets through", async () => {
    const session = await millrace.session(who === "a member" ? member.url : millrace.url);
    const { rows } = await session.query(
      "explain (verbose, format json) select * from millrace.dag_runs order by queued_at limit 5",
    );
    const sortIn = (node: any): any => (node["Node Type"] === "Sort" ? node : sortIn(node.Plans.at(-1)));
    const outerOf = (node: any) => ({
      ...node,
      Plans: node.Plans?.filter((p: any) => p["Parent Relationship"] === "Outer").map(outerOf),
    });
    expect(sortIn(outerOf(rows[0]["QUERY PLAN"][0].Plan)).Output).toContain("r.conf");
  });

  test("counting DAGs doesn't work out their next runs", async () => {
    const session = await millrace.session(who === "a member" ? member.url : millrace.url);
    const plan = async (list: string) =>
      JSON.stringify((await session.query(`explain select ${list} from millrace.dags`)).rows);
    expect(await plan("next_run_at")).toContain("planned_runs");
    expect(await plan("count(*)")).not.toContain("planned_runs");
  });

  test("the tries of each of a run's instances are found without reading the others'", async () => {
    const read = await rowsRead(
      "past_tries",
      `select (select count(*) from millrace.task_tries t
         where (t.dag_id, t.run_id, t.task_id, t.map_index) = (i.dag_id, i.run_id, i.task_id, i.map_index + 1))
       from millrace.task_instances i where dag_id = 'wide' and run_id = 'first'`,
    );
    expect(read).toBe(300);
  });

  test.each(["task_tries", "task_tries join millrace.dag_runs using (dag_id, run_id)"])(
    "one run's tries are found without reading other runs', in %s",
    async (from) => {
      const query = `select * from millrace.${from} where dag_id = 'busy' and run_id = 'first'`;
      expect(await rowsRead("past_tries", query)).toBe(20);
    },
  );
});

test("a reader of one DAG doesn't walk the task instances of the others", async () => {
  const { name, url } = await millrace.createLogin();
  await millrace.rows(`
    select millrace.create_role('few'), millrace.grant_permission('few', 'read_dags', 'wide'),
      millrace.create_user('bo', roles => '{few}'), millrace.link_login('bo', '${name}')`);
  const query = "select * from millrace.task_instances order by run_number desc limit 5";
  expect(await rowsReadBy(url, "task_instances", query)).toBeLessThan(400);
});
