import * as fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { setUpTwoTeams, upcomingRunsOf } from "../../../worker/test-support/two-teams.ts";
import { useWebserver } from "../../test-support/webserver.ts";
import { operationsOf, send } from "./test-support/client.ts";
import { type Caller, callers, rules } from "./test-support/rules.ts";

const { millrace, web } = useWebserver();
let tokens: Partial<Record<Caller, string>>;
let operations: any[];
const names: Record<string, Record<string, unknown>> = {};

beforeAll(async () => {
  tokens = await setUpTwoTeams(millrace);
  operations = await operationsOf(web.origin);
  await millrace.rows("select millrace.set_connection('hidden_connection', 'http')");
  for (const dag of ["mine", "hidden"]) {
    const [ids] = await millrace.rows(
      `select (select backfill_id from millrace.backfills where dag_id = $1),
        (select asset_id from millrace.assets where uri = 's3://' || $1 || '/made'),
        (select min(callback_id) from millrace.callbacks where dag_id = $1) as callback_id,
        (select import_error_id from millrace.import_errors),
        (select min(audit_id) from millrace.audit_log) as event_log_id,
        (select worker_id from millrace.workers where role = 'worker'),
        (select token_id from millrace.tokens where username = 'hidden_user')`,
      [dag],
    );
    names[dag] = {
      ...ids,
      ...{ dag_id: dag, dag_run_id: `${dag}_run`, task_id: `${dag}_first`, xcom_key: "return_value" },
      ...{ map_index: -1, try_number: 1, task_try_number: 1, version_number: 1 },
      ...{ variable_key: "hidden_variable", connection_id: "hidden_connection", pool_name: "hidden_pool" },
      ...{ username: "hidden_user", role_name: "hidden_team", calendar_name: "spare", day: "2024-01-01" },
      upcoming: (await upcomingRunsOf(millrace, dag)).planned,
    };
  }
});

function sampleOf({ operationId, method, path }: any, dag: string, params = {}) {
  const template = JSON.stringify(rules[operationId]![1] ?? {});
  const sample = JSON.parse(
    template.replaceAll("DAG", dag).replace("UPCOMING", String(names[dag]!.upcoming)),
  );
  const values = { ...names[dag], ...sample.params, ...params };
  const filled = path.replace(/\{(\w+)\}/g, (_: string, name: string) => values[name]);
  return { request: `${method} ${filled}?${sample.query ?? ""}`, body: sample.body };
}

test("every route has a rule", () => {
  expect(operations.map((each) => each.operationId).sort()).toEqual(Object.keys(rules).sort());
});

test("a user of one DAG learns nothing of another from a list of all", async () => {
  const lists = operations.filter(({ path }) =>
    /(dagRuns|taskInstances|xcomEntries|dagVersions|list|holds|approvals|id\}\/hitlDetails|lateRuns|upcomingRuns|calendars)$/.test(
      path,
    ),
  );
  for (const operation of lists.filter(({ operationId }) => operationId.startsWith("get"))) {
    const { request, body } = sampleOf(operation, "mine", { dag_id: "~", dag_run_id: "~", task_id: "~" });
    expect((await send(web.origin, tokens.viewer, request, body)).text, request).toContain("hidden");
    const { json, text } = await send(web.origin, tokens.limited, request, body);
    expect(text, request).not.toContain("hidden");
    expect(json.total_entries).toBeGreaterThan(0);
    expect(json.total_entries).toBe((Object.values(json)[0] as unknown[]).length);
  }
});

test("a cookie counts for a write only from Millrace's own pages", async () => {
  const Cookie = `millrace_session=${tokens.admin}`;
  const pause = (Origin: string) =>
    send(web.origin, undefined, "PATCH /dags/mine", { is_paused: false }, { Cookie, Origin });
  expect((await pause("https://example.com")).status).toBe(401);
  expect((await pause(web.origin)).status).toBe(200);
});

test("each route refuses callers below its rule, serves the least that it names, and is audited", async () => {
  const lastAudit = () => millrace.value("select max(audit_id) from millrace.audit_log");
  for (const [id, [least]] of Object.entries(rules)) {
    const operation = operations.find((each) => each.operationId === id);
    const { request, body } = sampleOf(operation, "mine");
    const before = await lastAudit();
    const below = callers.slice(0, callers.indexOf(least));
    for (const caller of below) {
      const { status } = await send(web.origin, tokens[caller], request, body);
      expect(caller === "anonymous" ? [401] : [403, 404], `${caller}: ${request}`).toContain(status);
    }
    if (least !== "anonymous")
      expect((await send(web.origin, "made-up", request, body)).status, request).toBe(401);

    const other = sampleOf(operation, "hidden");
    if (other.request !== request || JSON.stringify(other.body) !== JSON.stringify(body)) {
      const { status, json } = await send(web.origin, tokens.limited, other.request, other.body);
      if (status === 200) expect(json.total_entries, other.request).toBe(0);
      else expect([403, 404], other.request).toContain(status);
    }
    expect(await lastAudit(), request).toBe(before);

    const { status, text } = await send(web.origin, tokens[least], request, body);
    expect(status, `${least}: ${request}: ${text}`).toBeLessThan(300);
    if (least === "limited") expect(text, request).not.toContain("hidden");

    const onlyReads = operation.method === "GET" || /^get_|dry_run|clear|clean/.test(id);
    const audited = await millrace.rows(
      "select distinct username, door from millrace.audit_log where audit_id > $1",
      [before],
    );
    expect(audited, request).toEqual(onlyReads ? [] : [{ username: least, door: "rest" }]);
    if (operation.method === "GET" && least === "limited") {
      expect((await send(web.origin, tokens.viewer, request)).status, request).toBe(200);
    }
  }
});

test("no parameter or body gives a 500", async () => {
  // What the test before deleted, so that odd values get past the first look-up.
  names.mine = {
    ...names.hidden,
    pool_name: "another",
    variable_key: "another",
    connection_id: "another",
    username: "another",
    role_name: "another",
    calendar_name: "another",
  };
  await millrace.rows("select millrace.pause_dag('hidden')");
  const oddTexts = [
    ...[
      "",
      " ",
      "~",
      "\0",
      "a\0b",
      "\ud800",
      "\\",
      "%",
      "a/b",
      "a+b",
      "' or 1=1 --",
      "{",
      "__proto__",
      "constructor",
      "***",
      "世界",
    ],
    ...[
      "-1",
      "0",
      "1",
      "true",
      "1e999",
      "NaN",
      "2147483647",
      "-2147483648",
      "9007199254740991",
      "99999999999999999999",
    ],
    ...[
      "0000-01-01",
      "0001-01-01",
      "2024-02-30",
      "9999-12-31T23:59:59-15:59",
      "2024-01-01T24:00",
      "infinity",
      "2024-01-01",
    ],
    ...["success", "queued", "-id", "hidden", "hidden_first", "x".repeat(3000)],
  ];
  const oddText = fc.constantFrom(...oddTexts);
  const oddJson = fc.oneof(
    oddText,
    fc.array(oddText, { maxLength: 2 }),
    fc.jsonValue({ maxDepth: 2 }),
    fc.record({ a: oddText }),
  );
  const escaped = fc.oneof(
    { weight: 6, arbitrary: oddText.map((text) => encodeURIComponent(text.toWellFormed())) },
    { weight: 1, arbitrary: fc.constantFrom("%", "%zz", "%c0%af", "%ff", "%2500", "%ed%a0%80") },
  );
  const seed = Number(process.env.MILLRACE_FUZZ_SEED ?? 1);
  const numRuns = Number(process.env.MILLRACE_FUZZ_RUNS ?? 12);
  const statuses = new Set<number>();

  async function fuzz(operation: any, index: number) {
    const places = [
      ...(operation.parameters ?? []).map((each: any) => [each.in, each.name]),
      ...Object.keys(operation.requestBody?.content["application/json"].schema.properties ?? {}).map(
        (name) => ["body", name],
      ),
      ...(operation.requestBody ? [["whole", ""]] : []),
    ];
    if (places.length === 0) return;
    const cases = await fc.sample(fc.tuple(fc.constantFrom(...places), escaped, oddJson), {
      seed: seed + index,
      numRuns,
    });
    for (const [[place, name], text, json] of cases) {
      let { request, body } = sampleOf(operation, "hidden", {
        // A sample that names its own DAG still finds it.
        ...(rules[operation.operationId]![1]?.params?.dag_id ? {} : names.mine),
        ...(place === "path" && { [name]: text }),
      });
      if (place === "query") request += `&${name}=${text}`;
      if (place === "body") body = { ...body, [name]: json };
      if (place === "whole") body = json;
      const answer = await send(web.origin, tokens.admin, request, body);
      statuses.add(answer.status);
      expect(answer.status, `${request} ${JSON.stringify(body)}: ${answer.text}`).toBeLessThan(500);
    }
  }
  for (const [index, operation] of operations.entries()) {
    // A wait ends only when its run does, and by now this one may have been cleared.
    if (operation.operationId !== "wait_dag_run_until_finished") await fuzz(operation, index);
  }
  expect([...statuses]).toEqual(expect.arrayContaining([200, 201, 400, 404, 409, 422]));
});
