// What every database must do alike. The connection is "db".
import { expect, test } from "vitest";
import { eventually } from "../../../../db/test-support/database.ts";
import type { TestDags } from "../../../testing/index.ts";

export const HEADER = `import { chain, dag, empty, task } from "millrace";
import * as sql from "millrace/sql";
const db = { connId: "db" };
const run = (id, text, options) => sql.sqlExecuteQuery(id, { ...db, sql: text, ...options });
`;

export function commonFiles(sleep: string) {
  return {
    "setup.sql": `\uFEFF-- people; and what they owe\r
create table people (id bigint, name varchar(99), owes decimal(30, 10));\r
insert into people values (1, 'a;b', 0.1), (2, {{ dag_run.conf.name }}, null), (9007199254740993, null, 5);\r
create table notes (note varchar(9)); -- the end`,
    "common.ts": `${HEADER}
dag("common", {}, () => {
  const people = { ...db, table: "people" };
  const setup = run("setup", ["setup.sql", "insert into notes values ('{{ ds_nodash }}')"]);
  const [yes, no] = [empty("yes"), empty("no")];
  setup.before(
    run("rows", "select * from people order by id"),
    run("each", "select 1 as a; update people set id = 1 where id = 0; select 2 as b", { returnLast: false, asObjects: true }),
    run("named", "select id, '%s' from people where name = %(name)s and id in %(ids)s limit %(n)s", { parameters: { name: "{{ dag_run.conf.name }}", ids: [1, 2], n: 5 } }),
    run("big", "select owes, 7 %% 4 from people where id = %s", { parameters: [9007199254740993n] }),
    run("too_few", "select %s, %s", { parameters: [1] }),
    run("unused", "select '%s'", { parameters: [1] }),
    run("undone", "insert into notes values ('undone'); select * from nowhere").before(run("notes", "select * from notes", { triggerRule: "all_done" })),
    task("hook", async () => {
      const hook = await sql.sqlHook(db);
      await hook.transaction(async (tx) => { await tx.run("delete from people"); throw new Error("no"); }).catch(() => {});
      return [await hook.run("update people set owes = 0.1 where id = %s", [1]), await hook.getRows("select count(*) as n from people")];
    })(),
    task("inserted", async () => {
      const hook = await sql.sqlHook(db);
      await hook.run("create table numbers (n int, word varchar(9))");
      await hook.insertRows("numbers", Array.from({ length: 4500 }, (_, n) => ["it's", n]), ["word", "n"]);
      return hook.getFirst("select count(distinct n), max(word) from numbers");
    })(),
    sql.sqlSensor("met", { ...db, sql: "select count(*) from people" }),
    sql.sqlSensor("unmet", { ...db, sql: "select owes - owes from people where id = 1", timeout: { seconds: 0 } }),
    sql.sqlSensor("failure", { ...db, sql: "select 3", failure: (cell) => cell === 3 }),
    sql.branchSql("branch", { ...db, sql: "select 1 = 2", followTaskIdsIfTrue: "yes", followTaskIdsIfFalse: "no" }).before(yes, no),
    sql.sqlCheck("check", { ...db, sql: "select 1 as a, 0.00 as b, null as c, 1 = 2 as d" }),
    sql.sqlValueCheck("value", { ...db, sql: "select max(id) as id from people", passValue: "9007199254740992" }),
    sql.sqlValueCheck("near", { ...db, sql: "select -110, -90", passValue: -100, tolerance: 0.1 }),
    sql.sqlThresholdCheck("threshold", { ...db, sql: "select 11 as n", minThreshold: 2, maxThreshold: 10 }),
    sql.sqlColumnCheck("columns", { ...people, columnMapping: { id: { uniqueCheck: { equalTo: 0 }, min: { greaterThan: 1 } }, name: { nullCheck: { equalTo: 0 }, distinctCheck: { geqTo: 2 } } } }),
    sql.sqlColumnCheck("part", { ...people, partitionClause: "name = '{{ dag_run.conf.name }}' -- one", columnMapping: { id: { min: { equalTo: 2 }, max: { equalTo: 2 } } } }),
    sql.sqlTableCheck("table", { ...people, checks: { some: { checkStatement: "count(*) = 3" }, paid: { checkStatement: "owes < 1" }, one: { checkStatement: "name = {{ dag_run.conf.name }}", partitionClause: "id = 2" } } }),
    sql.sqlTableCheck("odd_table", { ...db, table: "people; delete from people", checks: { some: { checkStatement: "1 = 1" } } }),
    run("wrong_password", "select 1", { connId: "wrong" }),
    run("down", "select 1", { connId: "down" }),
  );
});
dag("slow", {}, () => { run("sleep", "insert into notes values ('killed'); select ${sleep} as nap"); });`,
  };
}

export interface Subject {
  dags: TestDags;
  connection: object;
  closedPort: number;
  /** The number of statements that are running with this word in them. */
  running(word: string): Promise<number>;
  notes(): Promise<unknown[]>;
}

export function testCommonBehaviour({ dags, connection, closedPort, running, notes }: Subject) {
  const connections = {
    db: connection,
    wrong: { ...connection, password: "not-the-password" },
    down: { ...connection, port: closedPort },
  };
  const name = `x\\' or 1=1 -- "; %s`;
  let ran;
  const run = () => (ran ??= dags.run("common", { connections, conf: { name }, logicalDate: "2021-02-27" }));

  test("scripts run, and their rows come back exactly", async () => {
    const { results, errors } = await run();
    expect(errors.setup).toBeUndefined();
    expect(results.rows).toEqual([
      [1, "a;b", "0.1000000000"],
      [2, name, null],
      ["9007199254740993", null, "5.0000000000"],
    ]);
    expect(results.inserted).toEqual([4500, "it's"]);
    expect(results.each).toEqual([[{ a: 1 }], null, [{ b: 2 }]]);
  });

  test("parameters are bound, and must match their placeholders", async () => {
    const { results, errors } = await run();
    expect(results).toMatchObject({ named: [[2, "%s"]], big: [["5.0000000000", 3]] });
    expect(errors.too_few).toContain("has 2 of %s, but there are 1");
    expect(errors.unused).toContain("no placeholder");
  });

  test("a failure undoes the statements before it", async () => {
    const { results, errors } = await run();
    expect(errors.undone).toMatch(/run statement 2 of 2 with the connection "db": .*nowhere/);
    expect(results).toMatchObject({ notes: [["20210227"]], hook: [1, [{ n: 3 }]] });
  });

  test("sensors and branches judge the first cell", async () => {
    const { states, errors } = await run();
    expect(states).toMatchObject({ met: "success", yes: "skipped", no: "success" });
    expect(errors.unmet).toContain("timed out");
    expect(errors.failure).toContain("gave 3");
  });

  test("checks name every fault", async () => {
    const { states, errors } = await run();
    expect(states).toMatchObject({ near: "success", part: "success" });
    expect(errors).toMatchObject({
      check: "3 of 4 checks failed: b is 0.00; c is NULL; d is 0.",
      value: "1 of 1 checks failed: id is 9007199254740993, and should be 9007199254740992.",
      threshold: "1 of 1 checks failed: n is 11, and should be at most 10.",
      columns:
        "2 of 4 checks failed: min of id is 1, and should be over 1; nullCheck of name is 1, and should be 0.",
      table: "1 of 3 checks failed: paid is not true for 2 of 3 rows.",
      odd_table: expect.stringMatching(/people; delete from people.* (does not|doesn't) exist/),
    });
  });

  test("a wrong password or a host that is down names the connection, and no secret", async () => {
    const { errors, logs } = await run();
    expect(errors.wrong_password).toMatch(
      /connection "wrong": (password authentication failed|Access denied)/,
    );
    expect(errors.down).toContain('connection "down": nothing is listening there');
    expect(JSON.stringify([errors, logs])).not.toContain("not-the-password");
  });

  test("a cancelled run stops its query on the server, and leaves nothing behind", async () => {
    await run();
    const slow = dags.run("slow", { connections });
    await eventually(async () => expect(await running("nap")).toBe(1));
    await dags.query(
      "select millrace.cancel_run(dag_id, run_id) from millrace.dag_runs where dag_id = 'slow'",
    );
    expect((await slow).state).toBe("failed");
    await eventually(async () => expect(await running("nap")).toBe(0));
    expect(await notes()).toEqual(["20210227"]);
  });
}
