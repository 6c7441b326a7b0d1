import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { parse, print } from "postgraphile/graphql";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { eventually } from "../../../worker/test-support/installation.ts";
import { useWebserver } from "../../test-support/webserver.ts";
import { limits } from "./limits.ts";
import { describeSchema, snapshotFile } from "./schema/build.ts";
import { clientOf } from "./test-support/client.ts";

const { millrace, web } = useWebserver();
let token: string;
const api = clientOf(web, () => token);

beforeAll(async () => {
  await millrace.define(`
    dag("orders", { schedule: "@daily", startDate: "2024-01-01", timezone: "Asia/Tokyo", tags: ["sales"], runTimeout: { minutes: 90 } }, () => {
      task("load", (rows: number) => rows)(task("extract", () => (console.log("read 3 rows"), 3))());
    });
    dag("parked", { pausedOnCreation: true }, () => { empty("t"); });`);
  await millrace.rows(`
    select millrace.create_user('admin', roles => '{Admin}'), millrace.trigger_dag('orders', run_id => 'first');
    select millrace.trigger_dag('parked', run_id => 'r' || n, logical_date => '2024-01-01'::date + n / 3) from generate_series(1, 300) n;
    select millrace.set_note('parked', 'r' || n, 'note ' || n % 7) from generate_series(1, 300, 2) n`);
  token = await millrace.value("select millrace.create_token('tests', null, 'admin')");
  await millrace.ended({ dagId: "orders", runId: "first" });
});

test("the committed schema is current (npm run types)", async () => {
  expect(print(parse(readFileSync(snapshotFile, "utf8")))).toBe(
    print(parse(await describeSchema(millrace.pool))),
  );
});

describe("reading", () => {
  test("relations lead from a DAG to a log line and back", async () => {
    const { dag } =
      await api.data(`{ dag(dagId: "orders") { runTimeout tasks { nodes { taskId } } runs { nodes {
      taskInstances { nodes { xcoms { nodes { value } } tries { nodes {
        logs(filter: { line: { includes: "rows" } }) { nodes { line try { taskInstance { run { dag { dagId } } } } } } } } } } } } } }`);
    expect(dag).toMatchObject({
      runTimeout: 5400,
      tasks: { nodes: [{ taskId: "extract" }, { taskId: "load" }] },
    });
    const line = { line: "read 3 rows", try: { taskInstance: { run: { dag: { dagId: "orders" } } } } };
    expect(dag.runs.nodes[0].taskInstances.nodes[0]).toEqual({
      xcoms: { nodes: [{ value: 3 }] },
      tries: { nodes: [{ logs: { nodes: [line] } }] },
    });
  });

  test("readLog and taskLogs agree", async () => {
    const { readLog, taskTry } = await api.data(`{
      readLog(dagId: "orders", runId: "first", taskId: "extract", tryNumber: 1) { lineNumber loggedAt line }
      taskTry(dagId: "orders", runId: "first", taskId: "extract", mapIndex: -1, tryNumber: 1) { logs { nodes { lineNumber loggedAt line } } } }`);
    const toMilliseconds = (row: any) => ({ ...row, loggedAt: Date.parse(row.loggedAt) });
    expect(readLog).not.toEqual([]);
    expect(readLog.map(toMilliseconds)).toEqual(taskTry.logs.nodes.map(toMilliseconds));
  });

  test.each([
    "[LOGICAL_DATE_DESC, RUN_NUMBER_DESC]",
    "NOTE_ASC",
    "NOTE_DESC",
    "DURATION_ASC",
    "DAG_ID_DESC",
    "BACKFILL_ID_ASC",
    "END_DATE_DESC",
  ])("cursors visit each row once, ordered by %s", async (order) => {
    const query = `query ($after: Cursor, $first: Int) { dagRuns(first: $first, after: $after, orderBy: ${order}) {
        nodes { runId } pageInfo { endCursor hasNextPage } } }`;
    const rows = [];
    for (let page = { endCursor: null, hasNextPage: true }; page.hasNextPage;) {
      const { dagRuns } = await api.data(query, { after: page.endCursor, first: 70 });
      rows.push(...dagRuns.nodes);
      page = dagRuns.pageInfo;
    }
    expect(rows).toEqual((await api.data(query, { first: 1000 })).dagRuns.nodes);
    expect(rows).toHaveLength(301);
  });

  test("cursors work on a view without a key", async () => {
    const query = `query ($before: Cursor, $last: Int) { rolePermissions(last: $last, before: $before, orderBy: TAG_DESC) {
      nodes { role permission } pageInfo { startCursor } } }`;
    const end = (await api.data(query, { last: 5 })).rolePermissions;
    const rest = (await api.data(query, { last: 1000, before: end.pageInfo.startCursor })).rolePermissions;
    expect([...rest.nodes, ...end.nodes]).toEqual(
      (await api.data(query, { last: 1000 })).rolePermissions.nodes,
    );
  });

  test("filters take durations, JSON and tags, and leave out what isn't given", async () => {
    const query = `query ($owner: String) { dags(filter: { runTimeout: { greaterThan: 5399.5 }, tags: { contains: ["sales"] },
      owner: { equalTo: $owner }, runs: { some: { conf: { contains: {} } } } }) { nodes { dagId } } }`;
    expect((await api.data(query)).dags.nodes).toEqual([{ dagId: "orders" }]);
    expect((await api.data(query, { owner: "other" })).dags.nodes).toEqual([]);
  });
});

describe("writing", () => {
  test("mutations run in order, and each returns what it has just changed", async () => {
    expect(
      await api.data(`mutation { a: setPool(name: "p", slots: 1) { slots } b: setPool(name: "p", slots: null) { slots }
        deletePool(name: "p") triggerDag(dagId: "parked", runId: "x", logicalDate: "2024-05-01 09:00+09:00") { state logicalDate }
        deleteRun(dagId: "parked", runId: "x") }`),
    ).toEqual({
      a: { slots: 1 },
      b: { slots: null },
      deletePool: true,
      triggerDag: { state: "queued", logicalDate: "2024-05-01T00:00:00.000000+00:00" },
      deleteRun: true,
    });
  });

  test("a forgotten argument is not taken for null", async () => {
    expect(await api.error(`mutation { setPool(name: "forgot") { slots } }`)).toMatchObject({
      code: "BAD_USER_INPUT",
    });
    expect(await millrace.rows("select from millrace.pools where name = 'forgot'")).toEqual([]);
  });

  test("a range's dates are read in the DAG's zone, and a clear returns what it touches", async () => {
    const result = await api.data(`mutation {
      backfill(dagId: "orders", fromDate: "2024-02-01", toDate: "2024-02-01", dryRun: true) { fromDate }
      clearRange(dagId: "orders", fromDate: "2024-01-01", toDate: null, taskIds: ["load"], dryRun: true) { runId taskId state } }`);
    expect(result).toEqual({
      backfill: { fromDate: "2024-01-31T15:00:00.000000+00:00" },
      clearRange: [{ runId: "first", taskId: "load", state: "success" }],
    });
  });

  test("secrets are sealed, and never come back", async () => {
    const result = await api.data(`mutation {
      setVariable(key: "plain_name", value: "hunter2", isSecret: true) { value isSecret }
      setConnection(connId: "db", connType: "postgres", password: "hunter2", extra: "{\\"token\\": \\"hunter2\\"}") { extra }
      again: setConnection(connId: "db", host: "h", connType: null) { host connType hasPassword } }`);
    expect(result).toEqual({
      setVariable: { value: null, isSecret: true },
      setConnection: { extra: '{"token":"***"}' },
      again: { host: "h", connType: "postgres", hasPassword: true },
    });
    for (const table of ["variables", "connections", "audit_events"]) {
      expect(await millrace.value(`select json_agg(t)::text from millrace_engine.${table} t`)).not.toContain(
        "hunter2",
      );
    }
    expect(await api.error(`mutation { setConnection(connId: "db", extra: "[") { connId } }`)).toMatchObject({
      code: "BAD_USER_INPUT",
    });
  });

  test("a file of variables must come as base64", async () => {
    const importing = `mutation ($file: String!) { importVariables(filename: "a.env", base64: $file, dryRun: true) { key } }`;
    const file = btoa("region=east");
    expect(await api.data(importing, { file })).toEqual({ importVariables: [{ key: "region" }] });
    expect(await api.error(importing, { file: `!${file}` })).toMatchObject({
      code: "BAD_USER_INPUT",
      message: expect.stringContaining("as base64"),
    });
  });

  test("an error has PostgreSQL's message, hint and state", async () => {
    expect(await api.error(`mutation { triggerDag(dagId: "orders", runId: "first") { runId } }`)).toEqual({
      message: "DAG 'orders' already has a run 'first'",
      hint: expect.stringContaining("another run id"),
      code: "CONFLICT",
      sqlState: "23505",
    });
  });

  test("a fault of the server's own shows nothing of its insides", async () => {
    await millrace.rows("alter view millrace.sla_misses rename to moved");
    onTestFinished(async () => void (await millrace.rows("alter view millrace.moved rename to sla_misses")));
    const result = await api.ask("{ slaMisses { totalCount } }");
    expect(result.errors[0].extensions.code).toBe("INTERNAL");
    expect(JSON.stringify(result)).not.toMatch(/sla_misses|select|\.js/);
  });

  test("the audit log names the door, and no other site or GET can write", async () => {
    const mutation = (name: string) => `mutation { setPool(name: "${name}", slots: 1) { name } }`;
    const send = async (name: string, headers?: Record<string, string>) =>
      (await api.post(JSON.stringify({ query: mutation(name) }), headers)).status;
    const cookie = `millrace_session=${token}`;
    const get = async (query: string) =>
      (await fetch(`${web.origin}/graphql?${new URLSearchParams({ query })}`, { headers: { cookie } }))
        .status;
    expect([
      await send("door_token"),
      await send("door_page", { cookie, origin: web.origin }),
      await send("door_foreign", { cookie, origin: "https://other.example" }),
      await send("door_form", { cookie, origin: web.origin, "content-type": "text/plain" }),
      await get(mutation("door_get")),
      await get("{ me { username } }"),
    ]).toEqual([200, 200, 401, 415, 405, 200]);
    expect(
      await millrace.rows(
        "select subject, door, username from millrace.audit_log where subject like 'door%' order by audit_id",
      ),
    ).toEqual([
      { subject: "door_token", door: "graphql", username: "admin" },
      { subject: "door_page", door: "console", username: "admin" },
    ]);
  });
});

test.each(["9007199254740993", "0.12345678901234567890123"])(
  "%s keeps its digits or is refused",
  async (digits) => {
    const emit = `emitAssetEvent(uri: "u", extra: VALUE) { extra }`;
    const trigger = `triggerDag(dagId: "parked", conf: VALUE) { conf }`;
    async function byVariable(call: string, value: string, json: string) {
      const query = JSON.stringify(`mutation ($v: JSON) { ${call.replace("VALUE", value)} }`);
      return (await api.post(`{"query": ${query}, "variables": {"v": ${json}}}`)).text();
    }
    expect(await byVariable(emit, "$v", `{"n": ${digits}}`)).toContain(`{"n":${digits}}`);
    expect(await byVariable(emit, "{ n: [$v] }", digits)).toContain(`{"n":[${digits}]}`);
    expect(await byVariable(trigger, "$v", `{"n": ${digits}}`)).toContain(
      `${digits} in this conf would lose digits`,
    );
    for (const call of [emit, trigger]) {
      expect(await api.error(`mutation { ${call.replace("VALUE", `{ n: [${digits}] }`)} }`)).toMatchObject({
        message: expect.stringContaining(`${digits} would lose digits`),
      });
    }
  },
);

describe("limits", () => {
  test("a list has a default page at any depth, from either end", async () => {
    const { dag, dagRuns } = await api.data(`{ dagRuns(first: null) { nodes { runId } }
      dag(dagId: "parked") { runs { totalCount nodes { runId } } oldest: runs(last: 150) { nodes { runId } } } }`);
    expect([dagRuns, dag.runs, dag.oldest].map(({ nodes }) => nodes.length)).toEqual([100, 100, 150]);
    expect([dag.runs.totalCount, dag.runs.nodes[0].runId, dag.oldest.nodes.at(-1).runId]).toEqual([
      300,
      "r300",
      "r1",
    ]);
  });

  const doubling = Array.from(
    { length: 40 },
    (_, n) => `fragment f${n} on Query { ...f${n + 1} ...f${n + 1} }`,
  );
  test.each([
    ["depth", `{ dag(dagId: "x") { ${"version { dag { ".repeat(10)} dagId ${"} }".repeat(10)} } }`, "20"],
    ["aliases", `{ ${Array.from({ length: 51 }, (_, n) => `a${n}: me { username }`)} }`, "50"],
    ["fields", `{ ...f0 } ${doubling.join(" ")} fragment f40 on Query { __typename }`, "1,000"],
    ["page", "{ dags { nodes { runs(last: 1001) { totalCount } } } }", "1,000"],
    [
      "log page",
      `{ readLog(dagId: "orders", runId: "first", taskId: "load", tryNumber: 1, maxLines: 10001) { line } }`,
      "10,000",
    ],
    [
      "rows",
      "{ dagRuns(first: 300) { nodes { dag { runs(first: 1000) { nodes { runId } } } } } }",
      "250,000",
    ],
  ])("too much %s is refused with the limit", async (_name, query, limit) => {
    expect((await api.ask(query)).errors).toMatchObject([
      { message: expect.stringContaining(`the limit is ${limit}`), extensions: { code: "LIMIT_EXCEEDED" } },
    ]);
  });

  test("an oversized request is refused with the limit", async () => {
    const response = await api.post(" ".repeat(limits.requestBytes + 1));
    expect([response.status, await response.text()]).toEqual([413, expect.stringContaining("4 MiB")]);
  });

  test("a statement that takes too long is cancelled", async () => {
    const usual = { ...limits };
    onTestFinished(() => void Object.assign(limits, usual));
    limits.databaseMs = 200;
    const session = await millrace.session();
    await session.query("begin; lock millrace_engine.variables");
    const error = await api.error("{ variables { totalCount } }");
    await session.query("rollback");
    expect(error).toMatchObject({ code: "TIMEOUT", message: expect.stringContaining("0.2 s") });
  });
});

describe("bad input", () => {
  const trigger =
    'mutation ($at: Datetime, $conf: JSON) { triggerDag(dagId: "parked", logicalDate: $at, conf: $conf) { runId } }';
  const lookUp = "query ($id: String!) { dag(dagId: $id) { dagId } }";
  test.each([
    [lookUp, { id: "a\0b" }, "NUL"],
    [lookUp, { id: "\ud800" }, "surrogate"],
    [lookUp, {}, "$id"],
    [trigger, { conf: { a: "\0" } }, "NUL"],
    [trigger, { conf: "{}" }, "JSON object"],
    [trigger, { at: "01/02/2024" }, "year first"],
    [trigger, { at: "2024-02-30" }, "not a time"],
    [trigger, { at: "0000-01-01" }, "out of range"],
    [`mutation { triggerDag(dagId: "parked", conf: { a: east }) { runId } }`, {}, "double quotes"],
    [`{ dags(after: "nonsense") { nodes { dagId } } }`, {}, "cursor"],
    ["{ dags(first: -1) { nodes { dagId } } }", {}, "-1"],
    ["{ dags(offset: -1) { nodes { dagId } } }", {}, "offset"],
    ["{ dags(last: 1, offset: 1) { nodes { dagId } } }", {}, "offset"],
    ["{ dags { nodes { dagid } } }", {}, "dagId"],
    ["{ ...a } fragment a on Query { ...a }", {}, "within itself"],
    ["{", {}, "Syntax"],
  ])("%s with %j is explained", async (query, variables, words) => {
    expect(await api.error(query, variables)).toMatchObject({
      code: "BAD_USER_INPUT",
      message: expect.stringContaining(words),
    });
  });

  test.each([
    "",
    "{",
    "null",
    "[]",
    '{"query": 1}',
    '{"query": "{ me { username } }", "variables": []}',
    '{"query": "query a { __typename } query b { __typename }"}',
    '{"query": "subscription { runsChanged { refetch } }"}',
    JSON.stringify({ query: "{a".repeat(4900) }),
    "[".repeat(100_000) + "]".repeat(100_000),
    new Uint8Array([34, 255, 34]),
  ])("body %# is a bad request", async (body) => {
    const response = await api.post(body);
    expect([response.status, await response.text()]).toEqual([
      400,
      expect.stringMatching(/BAD_|LIMIT_EXCEEDED/),
    ]);
  });

  test("no arguments end in an internal error", async () => {
    const query = `query ($after: Cursor, $text: String, $json: JSON, $first: Int, $last: Int, $seconds: Seconds) {
      dagRuns(after: $after, first: $first, last: $last,
        filter: { runId: { like: $text }, conf: { contains: $json }, duration: { lessThan: $seconds } }) { nodes { runId } } }`;
    const { dagRuns } = await api.data("{ dagRuns(first: 1) { pageInfo { endCursor } } }");
    const parts: unknown[] = JSON.parse(atob(dagRuns.pageInfo.endCursor));
    const cursor = fc
      .tuple(fc.nat(parts.length), fc.jsonValue())
      .map(([at, value]) => Buffer.from(JSON.stringify(parts.toSpliced(at, 1, value))).toString("base64"));
    const size = fc.integer({ min: -1, max: 5 });
    const variables = {
      after: cursor,
      text: fc.string({ unit: "binary" }),
      json: fc.jsonValue(),
      first: size,
      last: size,
      seconds: fc.double(),
    };
    await fc.assert(
      fc.asyncProperty(fc.record(variables, { requiredKeys: [] }), async (given) => {
        expect([undefined, "BAD_USER_INPUT"]).toContain((await api.error(query, given))?.code);
      }),
      { seed: 4, numRuns: 80 },
    );
  });
});

test("the explorer's files come from this server", async () => {
  const page = await (await fetch(`${web.origin}/graphql`)).text();
  const files = [...page.matchAll(/(?:href|src)="([^"]+)"/g)]
    .map(([, url]) => url!)
    .filter((url) => url !== "data:,");
  expect(page).not.toMatch(/https?:\/\//);
  expect(files.length).toBeGreaterThan(1);
  for (const file of files) expect((await fetch(web.origin + file)).status, file).toBe(200);
  expect((await fetch(`${web.origin}/graphql/explorer/nothing.js`)).status).toBe(404);
});

test("every example in the manual runs", async () => {
  const manual = readFileSync(new URL("../../../docs/graphql.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/```graphql\n(.*?)```/gs)].map(([, text]) => text!);
  examples.push(JSON.parse(/-d '(.*)'/.exec(manual)![1]!).query);
  expect(examples.length).toBeGreaterThan(5);
  for (const example of examples) {
    const { events, codes } = api.watch(example);
    await eventually(() => expect([...events, ...codes]).not.toEqual([]));
    expect(codes, example).toEqual([]);
    expect(events[0], example).not.toBeNull();
  }
});
