// Holds, reasons, the plan, approvals, calendars, rates and late runs, through GraphQL and REST.
import { writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { JAPANESE_LIST } from "../../db/client/calendars/test-support/japanese-list.ts";
import { eventually } from "../../worker/test-support/installation.ts";
import { useWebserver } from "../test-support/webserver.ts";
import { clientOf } from "./graphql/test-support/client.ts";
import { send } from "./rest/test-support/client.ts";

const { millrace, web } = useWebserver();
const tokens = { admin: "", limited: "" };
const graphql = clientOf(web, () => tokens.admin);
const rest = (request: string, body?: unknown) => send(web.origin, tokens.admin, request, body);

async function done(request: string, body?: unknown) {
  const { status, text, json } = await rest(request, body);
  expect(status, `${request}: ${text}`).toBeLessThan(300);
  return json;
}

/** Both APIs refuse, for the same cause, and nothing is audited. */
async function expectRefused(
  cause: RegExp,
  [status, request, body]: [number, string, object?],
  [code, mutation]: [string, string],
) {
  const lastAudit = () => millrace.value("select max(audit_id) from millrace.audit_log");
  const before = await lastAudit();
  expect(await rest(request, body)).toMatchObject({ status, json: { detail: expect.stringMatching(cause) } });
  expect(await graphql.error(`mutation { ${mutation} }`)).toMatchObject({
    code,
    message: expect.stringMatching(cause),
  });
  expect(await lastAudit()).toBe(before);
}

beforeAll(async () => {
  await millrace.define(`
    dag("daily", { schedule: "0 9 * * *", timezone: "Asia/Tokyo", startDate: "2131-01-01" }, () => chain(empty("a"), empty("b")));
    dag("steps", {}, () => chain(empty("a"), empty("b")));
    dag("pay", { late: { endBy: { milliseconds: 1 } } }, () => {
      const form = { amount: param({ default: 5, maximum: 10, description: "In yen" }) };
      for (const id of ["ask", "other"]) approval(id, { role: "Admin", subject: "Pay " + id, form, onReject: "skip" });
    });
    dag("expiring", {}, () => {
      for (const onDeadline of ["approve", "skip"]) approval(onDeadline, { role: "Admin", deadline: { milliseconds: 1 }, onDeadline });
    });
    dag("mine", {}, () => { for (const pool of ["full", "kept"]) task(pool, () => 1, { pool })(); });
    dag("hidden", {}, () => {
      task("hidden_holder", async () => {
        while (!fs.existsSync(${JSON.stringify(millrace.path("go"))})) await new Promise((done) => setTimeout(done, 20));
      }, { pools: ["full", "kept"], priorityWeight: 10 })();
    });
    dag("hidden_wide", {}, () => { task("hidden_task", () => 1, { pool: "kept", poolSlots: 2 })(); });`);
  await millrace.rows(`
    select millrace.create_role('team'), millrace.grant_permission('team', 'read_dags', 'mine');
    select millrace.create_user('admin', roles => '{Admin}'), millrace.create_user('limited', roles => '{team}')`);
  for (const user of ["admin", "limited"] as const)
    tokens[user] = await millrace.value("select millrace.create_token('tests', null, $1)", [user]);
});

describe("a hold", () => {
  const instance = "/dags/steps/dagRuns/held/taskInstances";

  test("stops a task, which says why, until it is released", async () => {
    await graphql.data(`mutation { holdTask(dagId: "steps", runId: null, taskId: "a", reason: "audit") }`);
    const run = { dagId: "steps", runId: "held" };
    await done("POST /dags/steps/dagRuns", { dag_run_id: "held" });
    await done(`POST ${instance}/b/skip`, { outcome: "success" });
    await eventually(async () => expect((await done("GET /dags/steps/dagRuns/held")).state).toBe("running"));

    const { dagRun } = await graphql.data(`{ dagRun(dagId: "steps", runId: "held") {
      holds { nodes { taskId action outcome } } taskInstances { nodes { whyWaiting { reason } } } } }`);
    expect(dagRun.holds.nodes).toEqual([{ taskId: "b", action: "skip", outcome: "success" }]);
    expect(dagRun.taskInstances.nodes.map(({ whyWaiting }: any) => whyWaiting)).toEqual([
      [{ reason: "held" }],
      [{ reason: "to_be_skipped" }, { reason: "upstream" }],
    ]);
    expect((await done("GET /holds?action=hold")).holds).toMatchObject([
      { dag_run_id: null, task_id: "a", username: "admin", reason: "audit" },
    ]);
    for (const path of ["a/dependencies", "a/-1/dependencies"]) {
      expect((await done(`GET ${instance}/${path}`)).dependencies).toMatchObject([
        { name: "held", reason: expect.stringContaining("audit") },
      ]);
    }

    await done(`POST ${instance}/a/release`);
    expect(await millrace.ended(run)).toBe("success");
    expect(await done(`GET ${instance}/a/dependencies`)).toEqual({ dependencies: [] });
    expect((await done(`GET ${instance}/a/whyWaiting`)).reasons).toMatchObject([{ reason: "ended" }]);
    await done("POST /dags/steps/tasks/a/release");
    expect((await done("GET /holds")).holds).toEqual([]);
  });

  test("is refused where it could have no effect, as is a release", async () => {
    await expectRefused(
      /'b' is not held in every run/,
      [409, "POST /dags/steps/tasks/b/release"],
      ["CONFLICT", `releaseTask(dagId: "steps", runId: null, taskId: "b")`],
    );
    await expectRefused(
      /has ended already/,
      [409, `POST ${instance}/a/hold`],
      ["CONFLICT", `holdTask(dagId: "steps", runId: "held", taskId: "a")`],
    );
    await expectRefused(
      /no run 'nope', and plans none/,
      [404, "POST /dags/steps/dagRuns/nope/taskInstances/a/skip"],
      ["NOT_FOUND", `skipTask(dagId: "steps", runId: "nope", taskId: "a")`],
    );
    expect((await rest(`GET ${instance}/a/3/dependencies`)).status).toBe(404);
  });

  test("is never on every run because the run was left out", async () => {
    expect(await graphql.error(`mutation { holdTask(dagId: "steps", taskId: "a") }`)).toMatchObject({
      code: "BAD_USER_INPUT",
    });
    expect((await done("GET /holds")).holds).toEqual([]);
  });
});

test("a user of one DAG is told of a full pool and of a reservation, but not whose they are", async () => {
  await millrace.rows("select millrace.set_pool('full', 1), millrace.set_pool('kept', 0)");
  // Slots are kept for a wide task once a later one has passed it.
  await millrace.reaches(await millrace.trigger("hidden_wide"), { hidden_task: "queued" });
  const passing = await millrace.trigger("hidden");
  await millrace.reaches(passing, { hidden_holder: "queued" });
  await millrace.rows("select millrace.set_pool('kept', 2)");
  await millrace.reaches(passing, { hidden_holder: "running" });
  const run = await millrace.trigger("mine");
  await millrace.reaches(run, { full: "queued", kept: "queued" });

  for (const [user, token] of Object.entries(tokens)) {
    for (const [taskId, reason] of Object.entries({ full: "pool", kept: "reserved" })) {
      const key = `dagId: "mine", runId: "${run.runId}", taskId: "${taskId}", mapIndex: -1`;
      const { whyWaiting, taskInstance } = await clientOf(web, () => token).data(
        `{ whyWaiting(${key}) { reason message details } taskInstance(${key}) { whyWaiting { reason message details } } }`,
      );
      const path = `GET /dags/mine/dagRuns/${encodeURIComponent(run.runId)}/taskInstances/${taskId}`;
      const { reasons } = (await send(web.origin, token, `${path}/whyWaiting`)).json;
      const { dependencies } = (await send(web.origin, token, `${path}/dependencies`)).json;
      expect(whyWaiting).toMatchObject([{ reason }]);
      for (const told of [whyWaiting, taskInstance.whyWaiting, reasons, dependencies]) {
        expect(told).toMatchObject([{ details: whyWaiting[0].details }]);
        expect(JSON.stringify(told).includes("hidden"), `${user}: ${JSON.stringify(told)}`).toBe(
          user === "admin",
        );
        expect("limit" in told[0].details).toBe(user === "admin");
      }
    }
  }
  writeFileSync(millrace.path("go"), "");
  expect(await millrace.ended(run)).toBe("success");
});

test("an upcoming run is held, skipped, moved and restored, but not into the past", async () => {
  await eventually(async () =>
    expect(await done("POST /dags/daily/planAhead", { until: "2131-02-10" })).toEqual({ is_planned: true }),
  );
  const [planned] = (await done("GET /upcomingRuns?dag_id=daily&run_at_gte=2131-02-09")).upcoming_runs;
  expect(planned).toMatchObject({ state: "planned", run_at: "2131-02-09T00:00:00Z" });
  const id = encodeURIComponent(planned.dag_run_id);
  const [path, key] = [`/dags/daily/upcomingRuns/${id}`, `dagId: "daily", runId: "${planned.dag_run_id}"`];

  await done(`POST /dags/daily/dagRuns/${id}/taskInstances/b/hold`);
  expect((await done(`GET /dags/daily/dagRuns/${id}/taskInstances/b/whyWaiting`)).reasons).toMatchObject([
    { reason: "planned", until: planned.run_at },
    { reason: "held" },
  ]);
  expect(
    await graphql.data(
      `mutation { skipRun(${key}, reason: "closed") { state changedBy reason holds { totalCount } } }`,
    ),
  ).toEqual({
    skipRun: { state: "skipped", changedBy: "admin", reason: "closed", holds: { totalCount: 1 } },
  });
  await done(`POST ${path}/move`, { run_at: "2131-02-09T12:00" });
  expect((await done("GET /upcomingRuns?state=moved")).upcoming_runs).toMatchObject([
    { run_at: "2131-02-09T03:00:00Z", original_run_at: planned.run_at },
  ]);
  await expectRefused(
    /in the past/,
    [400, `POST ${path}/move`, { run_at: "2020-01-01" }],
    ["BAD_USER_INPUT", `moveRun(${key}, runAt: "2020-01-01") { state }`],
  );
  await done(`POST ${path}/restore`);
  await expectRefused(
    /neither skipped nor moved/,
    [409, `POST ${path}/restore`],
    ["CONFLICT", `restoreRun(${key}) { state }`],
  );
});

describe("an approval", () => {
  async function asking(runId: string) {
    await done("POST /dags/pay/dagRuns", { dag_run_id: runId });
    await millrace.reaches({ dagId: "pay", runId }, { ask: "deferred", other: "deferred" });
    return `/dags/pay/dagRuns/${runId}`;
  }

  test("is decided once, with answers that fit its form", async () => {
    const path = `${await asking("own")}/taskInstances`;
    const key = `dagId: "pay", runId: "own", taskId: "ask"`;
    expect((await done("GET /approvals?may_decide=true")).total_entries).toBe(2);
    await expectRefused(
      /amount/,
      [400, `POST ${path}/ask/approve`, { answers: { amount: 11 } }],
      ["BAD_USER_INPUT", `approve(${key}, answers: { amount: 11 })`],
    );
    expect(await done(`POST ${path}/ask/approve`, { answers: { amount: 7 }, comment: "fine" })).toMatchObject(
      {
        state: "approved",
        decided_by: "admin",
        answers: { amount: 7 },
        comment: "fine",
      },
    );
    await expectRefused(
      /was approved by admin/,
      [409, `POST ${path}/ask/approve`],
      ["CONFLICT", `approve(${key})`],
    );
    await graphql.data(`mutation { reject(dagId: "pay", runId: "own", taskId: "other") }`);
    const { approvals } = await graphql.data(
      `{ approvals(filter: { state: { equalTo: "rejected" } }) { nodes { subject taskInstance { state } } } }`,
    );
    expect(approvals.nodes).toEqual([{ subject: "Pay other", taskInstance: { state: "skipped" } }]);
    expect(await millrace.ended({ dagId: "pay", runId: "own" })).toBe("success");
  });

  test("makes its run late, and overdue by the run before", async () => {
    const path = await asking("airflow");
    await eventually(async () =>
      expect((await done("GET /lateRuns?dag_run_id=airflow&is_open=true")).late_runs).toMatchObject([
        { kind: "not_ended" },
      ]),
    );
    const { dagRun } = await graphql.data(
      `{ dagRun(dagId: "pay", runId: "airflow") { expectedEnd lateAlarms { nodes { kind } } } }`,
    );
    expect(dagRun.lateAlarms.nodes).toEqual([{ kind: "not_ended" }]);
    const { expected_end, start_date } = await done(`GET ${path}`);
    expect(Date.parse(expected_end)).toBeGreaterThan(Date.parse(start_date));
    expect(Date.parse(dagRun.expectedEnd)).toBe(Date.parse(expected_end));
  });

  test("is a human-in-the-loop detail for Airflow's clients", async () => {
    const detailOf = (task: string) => `/dags/pay/dagRuns/airflow/taskInstances/${task}/-1/hitlDetails`;
    const open = await done("GET /dags/~/dagRuns/~/hitlDetails?response_received=false&subject_search=ask");
    expect(open.hitl_details).toMatchObject([
      {
        task_instance: { dag_run_id: "airflow", task_id: "ask", state: "deferred" },
        options: ["Approve", "Reject"],
        params: { amount: { value: 5, description: "In yen", schema: { maximum: 10 } } },
        chosen_options: null,
        responded_by_user: null,
      },
    ]);
    for (const chosen_options of [["Maybe"], ["Approve", "Reject"]])
      expect((await rest(`PATCH ${detailOf("ask")}`, { chosen_options })).status).toBe(400);

    const approval = { chosen_options: ["Approve"], params_input: { amount: 6 } };
    const admin = { id: "admin", name: "admin" };
    expect(await done(`PATCH ${detailOf("ask")}`, approval)).toMatchObject({
      ...approval,
      responded_by: admin,
    });
    expect((await rest(`PATCH ${detailOf("ask")}`, approval)).status).toBe(409);
    await done(`PATCH ${detailOf("other")}`, { chosen_options: ["Reject"] });
    expect(await done(`GET ${detailOf("other")}`)).toMatchObject({
      chosen_options: ["Reject"],
      response_received: true,
      responded_by_user: admin,
    });

    await done("POST /dags/pay/tasks/ask/hold");
    await millrace.rows("select millrace.clear_tasks('pay', 'airflow', '{ask}')");
    expect((await rest(`GET ${detailOf("ask")}`)).status).toBe(404);
    expect((await rest(`PATCH ${detailOf("ask")}`, approval)).status).toBe(404);
  });

  test("has a response from nobody when its deadline decides it", async () => {
    await millrace.ended(await millrace.trigger("expiring"));
    expect(
      (await done("GET /dags/expiring/dagRuns/~/hitlDetails?order_by=subject")).hitl_details,
    ).toMatchObject([
      {
        defaults: ["Approve"],
        chosen_options: ["Approve"],
        response_received: true,
        responded_by_user: null,
      },
      { defaults: null, chosen_options: null, response_received: false, responded_at: null },
    ]);
  });
});

describe("a calendar", () => {
  const japanese = JAPANESE_LIST.toString("base64");
  const importing = (name: string, base64: string, options = "") =>
    `importCalendarFile(name: "${name}", base64: "${base64}", ${options}) { count days { day name } }`;

  test("is imported from Japan's list, after a preview that stores nothing", async () => {
    const preview = await graphql.data(
      `mutation { ${importing("tokyo", japanese, `encoding: "shift_jis", dryRun: true`)} }`,
    );
    expect(preview.importCalendarFile.days[0]).toEqual({ day: "2027-01-01", name: "元日" });
    expect((await rest("GET /calendars/tokyo/days")).status).toBe(404);

    await done("POST /calendars/tokyo/import", { base64: japanese, encoding: "shift_jis" });
    const { calendar, ...answers } = await graphql.data(`{
      calendar(name: "tokyo") { coversUntil days { nodes { day name } } }
      isBusinessDay(calendar: "tokyo", day: "2027-01-11") addBusinessDays(calendar: "tokyo", day: "2027-01-08", days: 1) }`);
    expect(calendar).toEqual({ coversUntil: "2027-12-31", days: { nodes: preview.importCalendarFile.days } });
    expect(answers).toEqual({ isBusinessDay: false, addBusinessDays: "2027-01-12" });
    expect(await done("GET /calendars/tokyo/addBusinessDays?day=2027-01-08&days=1")).toEqual({
      day: "2027-01-12",
    });
  });

  test.each([
    [japanese, /not valid utf-8 text. Name its encoding with `encoding`/],
    [btoa("2027-01-01,One\n2027-02-30,Two\n"), /^Line 2: .*2027-02-30/],
    [btoa("01/02/2027,One\n"), /could be .* Give `date(Order|_order)`/],
    ["2027-01-01,One", /as base64/],
  ])("keeps its days when a file is bad (%#)", async (base64, cause) => {
    await expectRefused(
      cause,
      [400, "POST /calendars/tokyo/import", { base64, replace: true }],
      ["BAD_USER_INPUT", importing("tokyo", base64, "replace: true")],
    );
    expect((await done("GET /calendars/tokyo")).holidays).toBe(3);
  });

  test("takes a day only year first", async () => {
    expect((await rest("PUT /calendars/tokyo/days/01-02-2027")).status).toBe(422);
    for (const day of ["01/02/2027", "tomorrow", "2027-02-30"]) {
      const refused = await graphql.error(
        `mutation { setCalendarDay(calendar: "tokyo", day: "${day}") { day } }`,
      );
      expect(refused.message).toContain("is not a day");
    }
  });

  test("is replaced, edited and deleted", async () => {
    await graphql.data(
      `mutation { ${importing("tokyo", btoa("01/02/2027;One"), "dateOrder: dmy, replace: true")} }`,
    );
    await done("PUT /calendars/tokyo/days/2027-01-02", { is_business_day: true });
    expect((await done("GET /calendars/tokyo/days")).days).toEqual([
      { day: "2027-01-02", name: null, is_business_day: true },
      { day: "2027-02-01", name: "One", is_business_day: false },
    ]);
    expect(await done("GET /calendars/tokyo/isBusinessDay?day=2027-01-02")).toEqual({
      is_business_day: true,
    });
    expect(await done("PATCH /calendars/tokyo", { weekend: [5, 6], covers_until: null })).toMatchObject({
      weekend: [5, 6],
      first_day: "2027-01-01",
      covers_until: null,
    });
    expect((await rest("POST /calendars", { name: "tokyo" })).status).toBe(409);
    await done("DELETE /calendars/tokyo");
    expect((await done("GET /calendars")).calendars).toEqual([]);
  });
});

test("a pool's rate is set, kept through other changes, and lifted", async () => {
  const rate = { starts: 5, per_seconds: 0.5 };
  await done("POST /pools", { name: "api", slots: 3, rate });
  expect(await done("PATCH /pools/api", { slots: 4 })).toMatchObject({ slots: 4, rate });
  expect(
    await graphql.data(`mutation { setPoolRate(name: "api", starts: 2, per: 60) { rateStarts ratePeriod } }`),
  ).toEqual({
    setPoolRate: { rateStarts: 2, ratePeriod: 60 },
  });
  await expectRefused(
    /can't allow 0 starts/,
    [400, "PATCH /pools/api", { slots: 9, rate: { ...rate, starts: 0 } }],
    ["BAD_USER_INPUT", `setPoolRate(name: "api", starts: 0, per: 1) { name }`],
  );
  expect(await done("PATCH /pools/api", { rate: null })).toMatchObject({ slots: 4, rate: null });
});
