import { readFileSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { eventually } from "../../../worker/test-support/installation.ts";
import { useWebserver } from "../../test-support/webserver.ts";
import { operationsOf, send } from "./test-support/client.ts";
import { expectAsRecorded } from "./test-support/recording.ts";

const { millrace, web } = useWebserver();
let token: string;
const api = (request: string, body?: unknown, headers?: object) =>
  send(web.origin, token, request, body, headers);
const listed = async (request: string, field: string, body?: unknown) => {
  const { json, text, status } = await api(request, body);
  expect(status, text).toBe(200);
  return (Object.values(json)[0] as any[]).map((item) => item[field]);
};

async function run(dagId: string, runId: string, logical_date?: string) {
  expect((await api(`POST /dags/${dagId}/dagRuns`, { dag_run_id: runId, logical_date })).status).toBe(200);
  await millrace.ended({ dagId, runId });
  return `/dags/${dagId}/dagRuns/${encodeURIComponent(runId)}`;
}

beforeAll(async () => {
  await millrace.define(
    `dag("api_demo", { tags: ["example"], startDate: "2021-01-01", owner: "airflow" }, () => {
      bash("second", { command: "echo bye" }).after(bash("first", { command: "echo hello" }));
    });`,
    "api.ts",
  );
  await millrace.define(`
    const made = asset("s3://made");
    dag("mapped", { tags: ["a", "b"], params: { size: 3 }, runTimeout: { minutes: 5 } }, () => {
      const doubled = task("double", (n: number) => n * 2, { maxActiveTisPerDag: 2 }).map([1, 2, 3]);
      group("last", () => task("sum", (all: number[]) => all.reduce((a, b) => a + b))(doubled));
    });
    dag("daily", { tags: ["a"], schedule: "@daily", startDate: "2024-01-01", timezone: "Asia/Tokyo" }, () => { empty("only"); });
    dag("producer", {}, () => { task("make", () => 1, { outlets: [made] })(); });
    dag("consumer", { schedule: made }, () => { empty("use"); });
    dag("talker", {}, () => {
      task("talk", async () => {
        console.log("begun");
        while (!fs.existsSync(${JSON.stringify(millrace.path("go"))})) await new Promise((done) => setTimeout(done, 20));
        console.log(Array.from({ length: 12_000 }, (_, n) => n).join("\\n"));
        return "said";
      })();
    });`);
  await millrace.rows("select millrace.create_user('admin', null, '{Admin}')");
  token = await millrace.value("select millrace.create_token('tests', null, 'admin')");
});

test("Airflow's recorded calls get its statuses, its fields and its values", async () => {
  const { cases } = JSON.parse(readFileSync(new URL("fixtures/rest-calls.json", import.meta.url), "utf8"));
  for (const { method, path, body, anonymous, afterRunEnds, status, reply } of cases) {
    if (afterRunEnds) await millrace.ended({ dagId: "api_demo", runId: "from_api" });
    const request = `${method} ${path.replace("/api/v2", "")}`;
    const answer = await send(web.origin, anonymous ? undefined : token, request, body ?? undefined);
    expect(answer.status, `${request}: ${answer.text}`).toBe(status);
    expectAsRecorded(answer.json ?? null, reply, request);
  }
});

describe("DAGs", () => {
  test.each([
    ["tags=a", "daily mapped"],
    ["tags=a&tags=b&tags_match_mode=all", "mapped"],
    ["owners=AIR", "api_demo"],
    ["dag_id_pattern=A%25ED", "mapped"],
    ["has_asset_schedule=true", "consumer"],
    ["asset_dependency=made", "consumer"],
    ["order_by=-dag_id&limit=2&offset=1", "producer mapped"],
    ["order_by=next_dagrun&limit=1", "daily"],
    ["paused=True", ""],
  ])("are listed by %s", async (query, ids) => {
    expect((await listed(`GET /dags?${query}`, "dag_id")).join(" ")).toBe(ids);
  });

  test("are counted whatever the page", async () => {
    for (const query of ["limit=0", "limit=2", "offset=5", "offset=9007199254740991", "limit=99999"]) {
      expect((await api(`GET /dags?${query}`)).json.total_entries, query).toBe(6);
    }
  });

  test("are paused many at once, also when that takes them out of the filter", async () => {
    expect(await listed("PATCH /dags?tags=a&paused=false", "is_paused", { is_paused: true })).toEqual([
      true,
      true,
    ]);
    expect(await listed("PATCH /dags?paused=true", "dag_id", { is_paused: false })).toEqual([
      "daily",
      "mapped",
    ]);
  });

  test("have details and a source", async () => {
    expect((await api("GET /dags/mapped/details")).json).toMatchObject({
      params: { size: { value: 3 } },
      dag_run_timeout: "PT300S",
      has_task_concurrency_limits: true,
    });
    expect((await api("GET /dags/consumer/details")).json.asset_expression).toEqual({ all: ["s3://made"] });
    expect((await api("GET /dagSources/api_demo", undefined, { Accept: "text/plain" })).text).toMatch(
      /^import .*echo bye/s,
    );
  });
});

test("every list takes each of its filters, and each order that it offers", async () => {
  const base = await run("mapped", "listed");
  const values: Record<string, string> = { dag_id: "mapped", dag_run_id: "listed", task_id: "double" };
  await api("POST /calendars", { name: "1" });
  for (const { method, path, parameters = [] } of await operationsOf(web.origin)) {
    if (method !== "GET" || !parameters.some(({ name }: any) => name === "order_by")) continue;
    const request = `GET ${path.replace(/\{(\w+)\}/g, (_: string, name: string) => values[name] ?? "1")}`;
    const filters = parameters
      .filter((each: any) => each.in === "query" && each.name !== "order_by")
      .map(({ name, schema }: any) => {
        const { format, enum: choices } = schema.items ?? schema;
        return `${name}=${format?.startsWith("date") ? "2024-01-01" : (choices?.[0] ?? 1)}`;
      });
    const filtered = await api(`${request}?${filters.join("&")}`);
    expect(filtered.status, `${request}: ${filtered.text}`).toBe(200);
    const orders = /Choose from (.*)\./
      .exec((await api(`${request}?order_by=nothing`)).json.detail)![1]!
      .split(", ");
    while (orders.length > 0) {
      const ordered = await api(`${request}?order_by=${orders.splice(0, 10).join("&order_by=-")}`);
      expect(ordered.status, `${request}: ${ordered.text}`).toBe(200);
    }
  }
  expect(await listed(`GET ${base}/taskInstances?task_group_id=last`, "task_id")).toEqual(["last.sum"]);
  expect(
    await listed(`GET ${base}/taskInstances/double/listMapped?order_by=-map_index`, "map_index"),
  ).toEqual([2, 1, 0]);
  const inLast = `GET ${base}/taskInstances?task_group_id=last`;
  expect(await listed(`${inLast}&executor=local`, "executor")).toEqual([null]);
  expect(await listed(`${inLast}&executor=kubernetes`, "executor")).toEqual([]);
  expect(await listed(`GET ${base}/taskInstances?state=none&state=failed`, "task_id")).toEqual([]);
  expect((await api("GET /dags/mapped/dagRuns/nope/taskInstances")).status).toBe(404);
});

describe("task instances", () => {
  test("are cleared by item, and keep their tries", async () => {
    const base = await run("mapped", "cleared");
    const clear = {
      dag_run_id: "cleared",
      only_failed: false,
      task_ids: [["double", 1]],
      include_downstream: true,
    };
    const request = "POST /dags/mapped/clearTaskInstances";
    expect(await listed(request, "map_index", clear)).toEqual([-1, 1]);
    expect(await millrace.state({ dagId: "mapped", runId: "cleared" })).toBe("success");
    expect((await api(request, { ...clear, dag_run_id: "" })).status).toBe(422);
    await api(request, { ...clear, dry_run: false });
    const lines = (await api(`GET ${base}/wait?interval=0.05&result=double&result=last.sum`)).text
      .trim()
      .split("\n");
    expect(JSON.parse(lines.at(-1)!)).toEqual({
      state: "success",
      results: { double: [2, 4, 6], "last.sum": 12 },
    });
    expect(await listed(`GET ${base}/taskInstances/double/1/tries`, "try_number")).toEqual([1, 2]);
    expect(await listed(`GET ${base}/taskInstances/double/tries?map_index=0`, "try_number")).toEqual([1]);
  });

  test("are marked and cleared in earlier and later runs", async () => {
    const [, middle] = await Promise.all(
      [1, 2, 3].map((day) => run("daily", `day${day}`, `2023-01-0${day}T00:00:00Z`)),
    );
    const mark = { new_state: "failed", include_past: true, note: "why" };
    expect(await listed(`PATCH ${middle}/taskInstances/only/dry_run`, "state", mark)).toEqual([
      "success",
      "success",
    ]);
    expect(await listed(`PATCH ${middle}/taskInstances/only`, "note", mark)).toEqual([null, "why"]);
    const batch = { dag_ids: ["daily"], state: ["failed"] };
    expect(await listed("POST /dags/~/dagRuns/~/taskInstances/list", "dag_run_id", batch)).toEqual([
      "day1",
      "day2",
    ]);
    const clear = (body: object) => listed("POST /dags/daily/clearTaskInstances", "dag_run_id", body);
    expect(await clear({ dag_run_id: "day2", include_future: true, only_failed: false })).toEqual([
      "day2",
      "day3",
    ]);
    expect(await clear({ end_date: "2023-01-01T00:00:00Z" })).toEqual(["day1"]);
  });
});

test("a log is followed by its token while it grows, and paged or streamed when long", async () => {
  await api("POST /dags/talker/dagRuns", { dag_run_id: "talk" });
  const request = "GET /dags/talker/dagRuns/talk/taskInstances/talk/logs/1";
  const asLines = { Accept: "application/x-ndjson" };
  const next = await eventually(async () => {
    const { json } = await api(request);
    expect(json.content).toMatchObject([{ event: "begun" }]);
    return json.continuation_token;
  });
  expect((await api(request, undefined, asLines)).headers.get("Airflow-Continuation-Token")).toBe(next);
  writeFileSync(millrace.path("go"), "");
  await millrace.ended({ dagId: "talker", runId: "talk" });

  const second = (await api(`${request}?token=${next}`)).json;
  const third = (await api(`${request}?token=${second.continuation_token}`)).json;
  expect([second.content[0].event, third.content[0].event, third.content.length]).toEqual([
    "0",
    "10000",
    2000,
  ]);
  expect(third.continuation_token).toBeNull();
  expect((await api(`${request}?full_content=true`)).json.content).toHaveLength(12_001);
  expect((await api(request, undefined, asLines)).text.trim().split("\n")).toHaveLength(12_001);
  expect((await api(request.replace(/1$/, "2"))).status).toBe(404);
});

test("a task instance names its executor, unless that is the default", async () => {
  await millrace.define(
    `dag("podded", {}, () => { bash("in_pod", { command: "true", executor: "kubernetes" }); });`,
  );
  const { runId } = await millrace.trigger("podded");
  const list = `GET /dags/podded/dagRuns/${encodeURIComponent(runId)}/taskInstances?executor=kubernetes`;
  await eventually(async () => expect(await listed(list, "executor")).toEqual(["kubernetes"]));
  await millrace.rows("select millrace.cancel_run('podded', $1)", [runId]);
});

test("a number keeps its digits or is refused", async () => {
  const refused = await api("POST /dags/daily/dagRuns", '{"conf": {"id": 9007199254740993}}');
  expect([refused.status, refused.json.detail]).toEqual([400, expect.stringContaining("9007199254740993")]);
  const entries = `${await run("daily", "numbers")}/taskInstances/only/xcomEntries`;
  expect((await api(`POST ${entries}`, '{"key": "a/b", "value": [9007199254740993, 1.50]}')).status).toBe(
    201,
  );
  expect((await api(`GET ${entries}/a/b`)).text).toContain("[9007199254740993, 1.50]");
  expect((await api(`POST ${entries}`, { key: "a/b", value: 1 })).status).toBe(409);
  expect((await api("POST /variables", '{"key": "id", "value": {"id": 9007199254740993}}')).json.value).toBe(
    '{"id":9007199254740993}',
  );
});

test("ids with slashes, plus signs and percent signs are found again", async () => {
  for (const id of ["a/b", "2024-01-01T00:00:00+00:00", "100%25 sure", "世界?#"]) {
    expect((await api(`GET ${await run("daily", id)}`)).json.dag_run_id).toBe(id);
  }
  expect((await api("GET /dags/daily/dagRuns/2024-01-01T00:00:00+00:00")).status).toBe(200);
  const before = "logical_date_lt=2023-01-02T09:00:00+09:00";
  await run("daily", "early", "2020-01-01T00:00:00Z");
  expect(
    await listed(`GET /dags/daily/dagRuns?${before}&order_by=logical_date&limit=1`, "dag_run_id"),
  ).toEqual(["early"]);
});

test("a backfill's dry run lists its intervals in the DAG's zone, and a real one runs them", async () => {
  const order = { dag_id: "daily", from_date: "2024-02-01", to_date: "2024-02-02" };
  expect(await listed("POST /backfills/dry_run", "logical_date", order)).toEqual([
    "2024-01-31T15:00:00Z",
    "2024-02-01T15:00:00Z",
  ]);
  const { id } = (await api("POST /backfills", order)).json;
  await eventually(async () =>
    expect((await api(`GET /backfills/${id}`)).json).toMatchObject({ state: "completed", succeeded: 2 }),
  );
  expect(await listed("GET /backfills?dag_id=daily", "id")).toEqual([id]);
  expect((await api(`PUT /backfills/${id}/pause`)).status).toBe(409);
});

test("an asset's event starts a run, and each names the other", async () => {
  const [asset] = (await api("GET /assets")).json.assets;
  expect(asset).toMatchObject({
    scheduled_dags: [{ dag_id: "consumer" }],
    producing_tasks: [{ task_id: "make" }],
  });
  const { id } = (await api("POST /assets/events", { asset_id: asset.id, extra: { rows: 1 } })).json;
  const runId = await eventually(
    async () => (await listed("GET /assets/events", "created_dagruns"))[0][0].run_id,
  );
  expect(await listed(`GET /dags/consumer/dagRuns/${runId}/upstreamAssetEvents`, "id")).toEqual([id]);
});

describe("variables, connections and pools", () => {
  test("never give a secret back, and keep it through a round trip", async () => {
    const fields = {
      connection_id: "round",
      conn_type: "http",
      password: "hunter2",
      extra: '{"api_key":"hunter3","a":1}',
    };
    const { json, text } = await api("POST /connections", fields);
    expect(text).not.toContain("hunter");
    expect((await api("PATCH /connections/round", { ...json, host: "h" })).json).toEqual({
      ...json,
      host: "h",
    });
    const masked = await api("PATCH /connections/round?update_mask=port", {
      port: 1,
      host: "other",
      password: null,
    });
    expect(masked.json).toMatchObject({ port: 1, host: "h", password: "***" });
    expect((await api("POST /connections", '{"password": hunter2}')).text).not.toContain("hunter");
  });

  test("change in bulk, all or nothing", async () => {
    const create = { action: "create", entities: [{ name: "one", slots: 1 }] };
    const failed = await api("PATCH /pools", {
      actions: [create, { action: "delete", entities: ["missing"] }],
    });
    expect([failed.status, failed.json.detail]).toEqual([404, expect.stringContaining("'missing'")]);
    expect((await api("GET /pools/one")).status).toBe(404);

    const actions = [
      create,
      { ...create, action_on_existence: "skip" },
      { action: "update", entities: [{ name: "one", slots: -1 }] },
      { action: "delete", entities: ["missing"], action_on_non_existence: "skip" },
    ];
    expect((await api("PATCH /pools", { actions })).json).toMatchObject({
      create: { success: ["one"] },
      update: { success: ["one"] },
      delete: { success: [] },
    });
    expect((await api("PATCH /pools/one", { description: "any" })).json).toMatchObject({
      slots: -1,
      description: "any",
    });
  });

  test("are created once by requests that race", async () => {
    for (const [path, body] of [
      ["/pools", { name: "raced", slots: 1 }],
      ["/variables", { key: "raced", value: "" }],
    ] as const) {
      const answers = await Promise.all([1, 2, 3, 4].map(() => api(`POST ${path}`, body)));
      expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409]);
    }
  });
});

describe("bad input", () => {
  test("gets a list of mistakes, each with its place", async () => {
    expect((await api("POST /pools", { slots: "many" })).json.detail).toMatchObject([
      { type: "missing", loc: ["body", "name"] },
      { loc: ["body", "slots"] },
    ]);
  });

  test.each([
    ["broken JSON", "{"],
    ["another encoding", new Uint8Array([34, 0xe9, 34])],
    ["deep nesting", `{"conf":{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}}`],
    ["a number for conf", '{"conf": 1.0}'],
    ["a day that no month has", '{"logical_date": "2024-02-30T00:00:00Z"}'],
    ["a start that is put off", '{"run_after": "2999-01-01T00:00:00Z"}'],
  ])("such as %s gets a 422", async (_name, body) => {
    expect((await api("POST /dags/daily/dagRuns", body)).status).toBe(422);
  });

  test("that is too large gets the limit", async () => {
    const { status, json } = await api("POST /variables", { key: "large", value: "x".repeat(5 << 20) });
    expect([status, json.detail]).toEqual([413, expect.stringContaining("4 MiB")]);
  });
});

test("the page for browsing has its viewer from this server", async () => {
  const [, script] = /src="(.*?)"/.exec(await (await fetch(`${web.origin}/docs`)).text())!;
  expect(await (await fetch(web.origin + script)).text()).toContain("rapi-doc");
});

describe("task instances across runs", () => {
  const count = () => millrace.rows("select millrace_engine.count_instances()");
  const expectExactCounts = async () =>
    expect(
      await millrace.rows(`
        with walked as (select dag_id, task_id, state, count(*) from millrace.task_instances group by 1, 2, 3)
        (table walked except table millrace.task_instance_counts) union all (table millrace.task_instance_counts except table walked)`),
    ).toEqual([]);

  test("their counts stay exact through every change, counted yet or not", async () => {
    await run("mapped", "counted");
    await run("mapped", "doomed");
    for (const change of [
      "mark_task('mapped', 'counted', 'double', 'skipped', '{1}')",
      "mark_task('mapped', 'counted', 'double', 'failed', '{0}')",
      "hold_task('mapped', null, 'double'); select millrace.clear_tasks('mapped', 'doomed')",
      "cancel_run('mapped', 'doomed'), millrace.release_task('mapped', null, 'double')",
      "mark_run('mapped', 'doomed', 'success')",
      "delete_run('mapped', 'doomed')",
    ]) {
      await count();
      await expectExactCounts();
      await millrace.rows(`select millrace.${change}`);
      await expectExactCounts();
    }
    await count();
    await expectExactCounts();
  });

  test("a change that commits after a count has passed it by is not lost", async () => {
    await run("api_demo", "raced");
    const open = await millrace.session(millrace.url);
    await open.query("begin; select millrace.mark_task('api_demo', 'raced', 'second', 'skipped')");
    await count();
    await open.query("commit");
    await expectExactCounts();
  });

  test("a state that only live runs have is found", async () => {
    await millrace.rows(
      "select millrace.hold_task('api_demo', null, 'first'), millrace.trigger_dag('api_demo', run_id => 'live')",
    );
    expect(await listed("GET /dags/api_demo/dagRuns/~/taskInstances?state=none", "dag_run_id")).toEqual([
      "live",
      "live",
    ]);
  });

  test.each([
    ["", "true"],
    ["state=failed", "state = 'failed'"],
    ["state=queued&state=none", "coalesce(state, 'queued') = 'queued'"],
    ["state=queued&state=skipped", "state in ('queued', 'skipped')"],
    ["task_id=double", "task_id = 'double'"],
    ["start_date_gte=2001-01-01", "start_date is not null"],
  ])("the shortcuts change no page or total of ?%s", async (query, where) => {
    const all = await millrace.column(`
      select concat(run_id, task_id, map_index) from millrace.task_instances where ${where}
      order by map_index, logical_date, dag_id, run_id, task_id`);
    for (const offset of [0, Math.max(all.length - 12, 0), Math.max(all.length - 2, 0), all.length]) {
      const { json } = await api(`GET /dags/~/dagRuns/~/taskInstances?limit=9&offset=${offset}&${query}`);
      expect(json.total_entries).toBe(all.length);
      expect(json.task_instances.map((i: any) => i.dag_run_id + i.task_id + i.map_index)).toEqual(
        all.slice(offset, offset + 9),
      );
    }
  });
});
