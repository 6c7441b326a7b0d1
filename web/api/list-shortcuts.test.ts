// The shortcuts that keep lists quick on a long history must give what the plain query does.
import * as fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { openGate } from "../../db/client/acting.ts";
import { rounds } from "../../db/test-support/fuzz.ts";
import { useWebserver } from "../test-support/webserver.ts";
import { createCaller } from "./graphql/caller.ts";
import { clientOf } from "./graphql/test-support/client.ts";
import { send } from "./rest/test-support/client.ts";

const { millrace, web } = useWebserver({ scheduler: false, worker: false });
let token: string;
const graphql = clientOf(web, () => token);
const runCount = 12;

beforeAll(async () => {
  await millrace.define(`
    for (const name of ["mine", "hidden"]) dag(name, { pausedOnCreation: true, tags: [name] }, () => { empty("a"); empty("b"); });`);
  await millrace.rows(`
    select millrace.create_role('team'), millrace.grant_permission('team', 'read_dags', 'mine');
    select millrace.create_user('ann', roles => '{team}');
    select millrace.mark_run('hidden', millrace.trigger_dag('hidden', run_id => 'r1'), 'success')`);
  token = await millrace.value("select millrace.create_token('tests', null, 'ann')");
});

const count = () => millrace.rows("select millrace_engine.count_instances()");

/** Ends a run, which is made if it is missing, with tasks that took so many seconds or never started. */
const finish = (run: number, seconds: (number | null)[]) =>
  millrace.rows(`
    set local search_path = millrace_engine;
    select millrace.trigger_dag('mine', run_id => 'r${run}', logical_date => '2024-01-01'::date + ${(run * 5) % runCount})
    where not exists (select from runs where dag_id = 'mine' and run_id = 'r${run}');
    select millrace.mark_run('mine', 'r${run}', 'success');
    update task_instances ti
    set start_date = ti.end_date - interval '1 second' * case n.task_id when 'a' then ${seconds[0]} else ${seconds[1]}::integer end
    from runs r, task_names n where (r.dag_id, r.run_id) = ('mine', 'r${run}') and ti.run_key = r.run_key and n.task_key = ti.task_key`);

const sorted = (order: string) =>
  millrace.column(
    `select run_id || task_id from millrace.task_instances where dag_id = 'mine' order by ${order}`,
  );

async function fromRest(query: string) {
  const { json } = await send(web.origin, token, `GET /dags/mine/dagRuns/~/taskInstances?${query}`);
  return { total: json.total_entries, rows: json.task_instances.map((i: any) => i.dag_run_id + i.task_id) };
}

async function fromGraphql(page: string, filter = `dagId: { equalTo: "mine" }`) {
  const { taskInstances } = await graphql.data(`{ taskInstances(filter: { ${filter} }, ${page}) {
    totalCount pageInfo { hasNextPage endCursor } nodes { runId taskId } } }`);
  const { totalCount, pageInfo, nodes } = taskInstances;
  return { total: totalCount, rows: nodes.map((i: any) => i.runId + i.taskId), ...pageInfo };
}

test("each page and total is that of a full sort, whatever has changed since the last count", async () => {
  const seconds = fc.array(fc.option(fc.nat(6), { freq: 12 }), { minLength: 2, maxLength: 2 });
  const change = fc.tuple(
    fc.nat(runCount - 1),
    fc.oneof(
      seconds,
      fc.constantFrom("clear_tasks(%)", "delete_run(%)", "mark_task(%, 'a', 'failed')", "cancel_run(%)"),
    ),
  );
  const history = fc.array(seconds, { minLength: runCount, maxLength: runCount });
  const property = fc.asyncProperty(
    history,
    fc.array(change, { maxLength: 4 }),
    fc.record({ size: fc.integer({ min: 1, max: 4 }), offset: fc.nat(3), isCounted: fc.boolean() }),
    async (runs, changes, { size, offset, isCounted }) => {
      for (const [run, taken] of runs.entries()) await finish(run, taken);
      await count();
      for (const [run, what] of changes) {
        if (typeof what !== "string") await finish(run, what);
        else
          await millrace.rows(`
            select millrace.${what.replace("%", "dag_id, run_id")} from millrace.dag_runs
            where dag_id = 'mine' and run_id = 'r${run}' and (state = 'queued' or ${!what.startsWith("cancel")})`);
      }
      if (isCounted) await count();

      for (const [way, sign] of [
        ["ASC", ""],
        ["DESC", "-"],
      ]) {
        const all = await sorted(`duration ${way}, run_number ${way}, task_id ${way}`);
        const expected = { total: all.length, rows: all.slice(offset, offset + size) };
        expect(await fromRest(`order_by=${sign}duration&limit=${size}&offset=${offset}`)).toEqual(expected);
        for (const [column, ties] of [
          ["duration", "run_number"],
          ["start_date", "logical_date"],
          ["end_date", "logical_date"],
        ]) {
          const { rows } = await fromRest(
            `order_by=${sign}${column}&limit=${size}&offset=${offset}&map_index=-1`,
          );
          expect(rows).toEqual(
            await sorted(`${column} ${way}, ${ties} ${way}, task_id ${way} limit ${size} offset ${offset}`),
          );
        }
        const page = await fromGraphql(`orderBy: DURATION_${way}, first: ${size}, offset: ${offset}`);
        expect(page).toMatchObject({ ...expected, hasNextPage: true });
        const next = await fromGraphql(`orderBy: DURATION_${way}, first: 9, after: "${page.endCursor}"`);
        expect(next.rows).toEqual(all.slice(offset + size, offset + size + 9));
      }
    },
  );
  await fc.assert(property, rounds(10));
});

async function finishInRisingOrder() {
  for (let run = 0; run < runCount; run++) await finish(run, [100 + run, 50 - run]);
  await count();
}

test("another filter, order or end of the list looks at every run", async () => {
  await finishInRisingOrder();
  const onlyB = `dagId: { equalTo: "mine" }, taskId: { equalTo: "b" }`;
  expect((await fromRest("order_by=-duration&limit=1&task_id=b")).rows).toEqual(["r0b"]);
  expect((await fromRest("order_by=-task_id&order_by=-duration&limit=1")).rows).toEqual(["r0b"]);
  expect((await fromGraphql("orderBy: DURATION_DESC, first: 1", onlyB)).rows).toEqual(["r0b"]);
  expect((await fromGraphql("orderBy: [TASK_ID_DESC, DURATION_DESC], first: 1")).rows).toEqual(["r0b"]);
  await finish(5, [1, 1]);
  await count();
  expect((await fromGraphql("orderBy: DURATION_DESC, last: 1")).rows).toEqual(["r5a"]);
});

test("only the runs that the tally puts first are read", async () => {
  await finishInRisingOrder();
  // Behind the tally's back, so that a list which read this run would start with it.
  await millrace.rows(`
    update millrace_engine.task_instances set start_date = '2000-01-01'
    where run_key = (select run_number from millrace.dag_runs where run_id = 'r0')`);
  expect(await sorted("duration desc limit 1")).toEqual([expect.stringMatching(/^r0/)]);
  expect((await fromRest("order_by=-duration&limit=1")).rows).toEqual(["r11a"]);
  expect((await fromGraphql("orderBy: DURATION_DESC, first: 1")).rows).toEqual(["r11a"]);
});

test.each(["hidden", "missing"])("the DAG %s has no rows in this order either", async (dagId) => {
  const path = `GET /dags/${dagId}/dagRuns/~/taskInstances?order_by=-duration`;
  expect((await send(web.origin, token, path)).status).toBe(404);
  expect(await fromGraphql("orderBy: DURATION_DESC", `dagId: { equalTo: "${dagId}" }`)).toMatchObject({
    total: 0,
    rows: [],
  });
});

test.each(["-1", "null", "1, null"])("runs_by_task_duration refuses %s", async (given) => {
  await expect(
    millrace.rows(`select millrace.runs_by_task_duration('mine', ${given})`),
  ).rejects.toMatchObject({
    code: "22023",
  });
});

test("a search of all runs has the pages and total of ilike", async () => {
  await finishInRisingOrder();
  for (const text of ["1", "R1", "r", "nothing"]) {
    const all = await millrace.column(
      "select run_id from millrace.dag_runs where dag_id = 'mine' and run_id ilike $1 order by logical_date desc",
      [`%${text}%`],
    );
    for (const [limit, offset] of [
      [2, 0],
      [2, 2],
      [0, 0],
      [2, 50],
    ]) {
      const query = `run_id_pattern=${text}&order_by=-logical_date&limit=${limit}&offset=${offset}`;
      const { json } = await send(web.origin, token, `GET /dags/~/dagRuns?${query}`);
      expect(json.total_entries).toBe(all.length);
      expect(json.dag_runs.map((run: any) => run.dag_run_id)).toEqual(all.slice(offset, offset + limit));
    }
    const { dagRuns } = await graphql.data(
      `{ dagRuns(filter: { runId: { includesInsensitive: "${text}" } }) { nodes { runId } } }`,
    );
    expect(dagRuns.nodes.map((run: any) => run.runId)).toEqual(all);
  }
});

test("runs in an order that has no index come as the view sorts them", async () => {
  await finishInRisingOrder();
  const all = await millrace.column(
    "select run_id from millrace.dag_runs where dag_id = 'mine' order by queued_at desc, run_number desc",
  );
  const { json } = await send(
    web.origin,
    token,
    "GET /dags/mine/dagRuns?order_by=-run_after&limit=4&offset=3",
  );
  expect(json.total_entries).toBe(runCount);
  expect(json.dag_runs.map((run: any) => run.dag_run_id)).toEqual(all.slice(3, 7));
});

test("runs of all DAGs include those that a tag grants, and none without a grant", async () => {
  await millrace.rows(`
    select millrace.create_role('tagged'), millrace.grant_permission('tagged', 'read_dags', tag => 'hidden');
    select millrace.create_user('bo', roles => '{tagged}'), millrace.create_user('cy', roles => '{}')`);
  for (const [user, dagIds] of [
    ["bo", ["hidden"]],
    ["cy", []],
  ]) {
    const own = await millrace.value("select millrace.create_token('tests', null, $1)", [user]);
    const { json } = await send(web.origin, own, "GET /dags/~/dagRuns");
    expect(json.dag_runs.map((run: any) => run.dag_id)).toEqual(dagIds);
    const { dagRuns, taskInstances } = await clientOf(web, () => own).data(
      "{ dagRuns { nodes { dagId } } taskInstances { totalCount } }",
    );
    expect(dagRuns.nodes.map((run: any) => run.dagId)).toEqual(dagIds);
    expect(taskInstances.totalCount).toBe(2 * dagIds.length);
  }
});

test("an order in a variable sorts a view that has no key", async () => {
  await finishInRisingOrder();
  const { taskInstanceCounts } = await graphql.data(
    "query ($order: [TaskInstanceCountOrderBy!]) { taskInstanceCounts(orderBy: $order) { nodes { taskId } } }",
    { order: ["TASK_ID_DESC"] },
  );
  expect(taskInstanceCounts.nodes).toEqual([{ taskId: "b" }, { taskId: "a" }]);
});

test("GraphQL's statements are not prepared, so that each is planned for its values", async () => {
  const services: any = { pool: millrace.pool, gate: await openGate(millrace.db) };
  const { rows } = await createCaller(services, { token, door: "graphql" }).withPgClient(null, (client) =>
    client.query({ name: "asked", text: "select name from pg_prepared_statements where name = 'asked'" }),
  );
  expect(rows).toEqual([]);
});
