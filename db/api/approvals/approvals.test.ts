import * as fc from "fast-check";
import type pg from "pg";
import { beforeAll, describe, expect, test } from "vitest";
import { operate } from "../../../worker/behaviour/test-support/steps.ts";
import { eventually, type Run, useInstallation } from "../../../worker/test-support/installation.ts";

const millrace = useInstallation();
const roles = { ann: "Viewer,Finance,User", bob: "Viewer,Finance", admin: "Admin", blind: "Finance" };
const users = {} as Record<keyof typeof roles, string>;
const SECRET = "hunter2-hunter2";

beforeAll(async () => {
  await millrace.define(`
    const role = "finance";
    const echo = task("echo", (value) => value);
    const say = ({ event, state, error }) => console.log([event, state, error].join("|"));
    const tell = defineNotifier({ name: "tell", options: { text: { kind: "text" } }, notify: ({ text }) => console.log(text) });
    dag("plain", { defaults: { retries: 2, retryDelay: { seconds: 0 }, executionTimeout: { hours: 1 } } }, () =>
      echo(approval("ask", { role, onFailure: say, onSuccess: say, outlets: [asset("signed")] })));
    dag("form", {}, () => {
      const total = task("total", () => 120)();
      echo(approval("ask", {
        role, subject: "Pay {{ ti.xcom_pull(task_ids='total') }} for {{ dag_run.conf.what }}?", body: "{{ dag_run.conf.what }}",
        form: { amount: param({ default: total, maximum: 500 }), way: param({ enum: ["wire", "cheque"] }), urgent: false },
      }).get("answers"));
    });
    dag("second_pair", {}, () => approval("ask", { role, excludeTriggeringUser: true }));
    dag("roleless", {}, () => approval("ask", { role: "Legal" }));
    dag("lenient", {}, () => chain(approval("ask", { role, onReject: "skip" }), empty("next")));
    dag("each", {}, () =>
      echo(approval.map("ask", task("list", () => ["east", "west"])(), (region) => ({ role, subject: region, form: { region } }))));
    dag("secret", {}, () => {
      const ask = approval("ask", {
        role, subject: "Use {{ var.value.api_token }}?", body: variable("api_token"), form: { token: variable("api_token") },
        onRequest: [tell({ text: "{{ approval.role }}: {{ approval.subject }}" }), ({ approval }) => console.log(approval.body)],
      });
      task("use", (token) => token.length)(ask.get("answers").get("token"));
    });
    dag("timed", { defaults: { retries: 1 } }, () => {
      const options = { role, deadline: { days: 1 }, form: { n: 1 } };
      approval("ask", options);
      for (const onDeadline of ["approve", "skip"]) approval(onDeadline, { ...options, onDeadline });
      approval("reject", { ...options, onDeadline: "reject", onReject: "skip" });
    });
    dag("grouped", {}, () => group("unit", () => {
      const ask = approval("ask", { role });
      task("work", () => { if (context().tryNumber === 1) throw new Error("it broke"); })().after(ask);
    }, { retries: 2, retryDelay: { seconds: 0 }, prefixGroupId: false }));
    dag("overdue", {}, () => approval("ask", { role, deadline: "{{ ds }}T17:00" }));`);
  await millrace.rows("select millrace.create_role('Finance')");
  for (const [name, held] of Object.entries(roles)) {
    const login = await millrace.createLogin();
    await millrace.rows("select millrace.create_user($1, roles => $2), millrace.link_login($1, $3)", [
      name,
      `{${held}}`,
      login.name,
    ]);
    users[name as keyof typeof roles] = login.url;
  }
  process.env.MILLRACE_VAR_API_TOKEN = SECRET;
});

const as = (user: keyof typeof roles) => millrace.session(users[user]);
const decide = (who: pg.Client, { dagId, runId }: Run, action: string, rest = "") =>
  who.query(`select millrace.${action}($1, $2, 'ask'${rest && ", "}${rest})`, [dagId, runId]);
const requests = ({ dagId, runId }: Run) =>
  millrace.rows(
    "select * from millrace.approvals where dag_id = $1 and run_id = $2 order by task_id, map_index, try_number",
    [dagId, runId],
  );
const statesOf = async (run: Run) => (await requests(run)).map(({ state }) => state);
const untilStates = (run: Run, ...states: string[]) =>
  eventually(async () => expect(await statesOf(run)).toEqual(states));
const mayDecide = async (who: pg.Client, { runId }: Run) =>
  (await who.query("select may_decide from millrace.approvals where run_id = $1", [runId])).rows.map(
    (row) => row.may_decide,
  );
const callbackLines = ({ runId }: Run) =>
  millrace.column(
    "select line from millrace.callback_logs where run_id = $1 order by callback_id, line_number",
    [runId],
  );

async function asked(dagId: string, conf = {}) {
  const run = await millrace.trigger(dagId, conf);
  await eventually(async () => expect(await statesOf(run)).toContain("pending"));
  return run;
}

describe.concurrent("an approval", () => {
  test("waits with no slot, and hands on who approved it and when", async () => {
    const [run, ann] = await Promise.all([asked("plain"), as("ann")]);
    expect(await millrace.states(run)).toEqual({ ask: "deferred", echo: null });
    expect(await requests(run)).toMatchObject([{ subject: "ask", deadline: null, problem: null, form: [] }]);
    expect(
      await millrace.rows(
        `select p.role, w.due_at, (select count(*)::integer from millrace_engine.attempts a where a.run_key = w.run_key) as slots
         from millrace_engine.waits w join millrace_engine.runs r using (run_key)
         cross join millrace_engine.pending_approval(w.run_key, w.task_key, w.map_index) p where r.run_id = $1`,
        [run.runId],
      ),
    ).toEqual([{ role: "finance", due_at: null, slots: 0 }]);

    await decide(ann, run, "approve", "comment => E'fine\\nby me'");
    expect(await millrace.ended(run)).toBe("success");
    const { echo } = await millrace.results(run);
    const [request] = await requests(run);
    expect(echo).toEqual({
      answers: {},
      decidedBy: "ann",
      decidedAt: expect.any(String),
      comment: "fine\nby me",
    });
    expect(request).toMatchObject({
      state: "approved",
      decided_by: "ann",
      decided_at: new Date(echo.decidedAt),
      may_decide: false,
    });
    expect((await millrace.log(run, "ask")).at(-1)).toBe(
      `The request was approved by ann at ${echo.decidedAt}: fine by me`,
    );
    expect(
      await millrace.column("select uri from millrace.asset_events where source_run_id = $1", [run.runId]),
    ).toEqual(["signed"]);
    await eventually(async () => expect(await callbackLines(run)).toEqual(["success|success|"]));

    for (const action of ["approve", "reject"]) {
      await expect(decide(ann, run, action)).rejects.toMatchObject({
        code: "55000",
        message: `The request of the task 'ask' was approved by ann at ${echo.decidedAt}`,
      });
    }
    expect(
      await millrace.rows(
        "select action, username, details from millrace.audit_log where run_id = $1 and task_id = 'ask'",
        [run.runId],
      ),
    ).toEqual([{ action: "approve", username: "ann", details: { role: "finance", try_number: 1 } }]);
  });

  test("fails with no retry when it is rejected, or is skipped if it asks for that", async () => {
    const [run, lenient, bob] = await Promise.all([asked("plain"), asked("lenient"), as("bob")]);
    for (const one of [run, lenient]) await decide(bob, one, "reject", "'too much'");
    expect(await millrace.states(run)).toEqual({ ask: "failed", echo: "upstream_failed" });
    expect(await millrace.states(lenient)).toEqual({ ask: "skipped", next: "skipped" });
    expect([await millrace.state(run), await millrace.state(lenient)]).toEqual(["failed", "success"]);
    const { ask: error } = await millrace.errors(run);
    expect(error).toMatch(/^The request was rejected by bob at \S+: too much$/);
    await eventually(async () => expect(await callbackLines(run)).toEqual([`failure|failed|${error}`]));
  });

  test("checks answers by the rules of params, and fills in defaults", async () => {
    const [run, ann] = await Promise.all([asked("form", { what: "{{ 1 + 1 }} <b>" }), as("ann")]);
    expect(await requests(run)).toMatchObject([{ subject: "Pay 120 for {{ 1 + 1 }} <b>?" }]);
    for (const [answers, message] of [
      ["{}", 'The answer "way" is required'],
      ['{"way": "cash"}', 'must be one of ["wire", "cheque"], not "cash"'],
      ['{"way": "wire", "amount": 501}', "must be at most 500"],
      ['{"way": "wire", "amount": "1"}', "must be of type number"],
      ['{"way": "wire", "urgent": null}', "must be of type boolean"],
      ['{"way": "wire", "amuont": 1}', 'no field "amuont". Its fields are amount, way, urgent'],
      ['{"way": "wire", "amount": -9007199254740993}', "in the answers would lose digits"],
      ["[]", "must be a JSON object"],
      [`{"way": "${"x".repeat(2 ** 20)}"}`, "over the limit"],
    ]) {
      await expect(decide(ann, run, "approve", `'${answers}'`)).rejects.toThrow(message);
    }
    await decide(ann, run, "approve", `'{"way": "wire", "urgent": true}'`);
    await millrace.ended(run);
    expect((await millrace.results(run)).echo).toEqual({ amount: 120, way: "wire", urgent: true });
  });

  test("is decided only by holders of its role who see the DAG, and by the owner", async () => {
    const [run, admin, blind, bob] = await Promise.all([asked("plain"), as("admin"), as("blind"), as("bob")]);
    expect(await Promise.all([admin, blind, bob].map((who) => mayDecide(who, run)))).toEqual([
      [false],
      [],
      [true],
    ]);
    for (const action of ["approve", "reject"]) {
      await expect(decide(admin, run, action)).rejects.toMatchObject({
        code: "42501",
        message: "Only users with the role 'finance' may decide this",
      });
      await expect(decide(blind, run, action)).rejects.toMatchObject({ code: "P0002" });
    }
    await operate(millrace, run, "approve", "'ask'");
    expect(await requests(run)).toMatchObject([{ decided_by: await millrace.value("select current_user") }]);
  });

  test("can bar whoever triggered the run", async () => {
    const [ann, bob] = await Promise.all([as("ann"), as("bob")]);
    const run = { dagId: "second_pair", runId: "by_ann" };
    await ann.query("select millrace.trigger_dag('second_pair', run_id => 'by_ann')");
    await untilStates(run, "pending");
    expect([await mayDecide(ann, run), await mayDecide(bob, run)]).toEqual([[false], [true]]);
    await expect(decide(ann, run, "approve")).rejects.toThrow("You triggered this run");
    await decide(bob, run, "approve");
    expect(await millrace.state(run)).toBe("success");
  });

  test("explains a role that doesn't exist or that nobody has, and stays open", async () => {
    const [run, bob] = await Promise.all([asked("roleless"), as("bob")]);
    const problem = "There is no role 'Legal', so no user can decide";
    expect(await requests(run)).toMatchObject([{ problem }]);
    expect((await millrace.log(run, "ask")).at(-1)).toContain(problem);
    await expect(decide(bob, run, "approve")).rejects.toThrow(problem);
    await millrace.rows("select millrace.create_role('legal')");
    const [, { rows }] = (await millrace.pool.query(
      "set local search_path = millrace_engine; select * from check_approvals()",
    )) as any;
    expect(rows).toMatchObject([
      { subject: "Legal", detail: expect.stringContaining("No active user has the role") },
    ]);
    await millrace.rows(rows[0].remedy.replace("USERNAME", "bob"));
    await decide(bob, run, "approve");
    expect(await millrace.state(run)).toBe("success");
  });

  test.for(["commit", "rollback"])(
    "takes exactly one of two decisions made at once, the first ending in %s",
    async (end) => {
      const [run, ann, bob] = await Promise.all([asked("plain"), as("ann"), as("bob")]);
      const { pid } = (await bob.query("select pg_backend_pid() as pid")).rows[0];
      await ann.query("begin");
      await decide(ann, run, "approve");
      const second = decide(bob, run, "reject").then(
        () => "taken",
        (error) => error.message,
      );
      await eventually(async () =>
        expect(await millrace.value("select pg_blocking_pids($1)", [pid])).not.toEqual([]),
      );
      await ann.query(end);
      expect(await second).toMatch(end === "commit" ? "was approved by ann" : "taken");
      expect(await millrace.ended(run)).toBe(end === "commit" ? "success" : "failed");
    },
  );

  test("is withdrawn by a clear, asks afresh, and takes no answer meant for the old request", async () => {
    const [run, ann, bob] = await Promise.all([asked("plain"), as("ann"), as("bob")]);
    await ann.query("begin");
    await ann.query("select millrace.clear_tasks('plain', $1)", [run.runId]);
    await ann.query("savepoint cleared");
    await expect(decide(ann, run, "approve")).rejects.toMatchObject({
      message: expect.stringMatching(/was withdrawn by ann at \d/),
      hint: expect.stringContaining("asks afresh"),
    });
    await ann.query("rollback to cleared; commit");
    await untilStates(run, "withdrawn", "pending");
    await expect(decide(bob, run, "approve", "try_number => 1")).rejects.toThrow("was withdrawn by ann");
    await decide(bob, run, "approve", "try_number => 2");
    await operate(millrace, run, "clear_tasks");
    await untilStates(run, "withdrawn", "approved", "pending");
    expect(await millrace.results(run)).toEqual({});
  });

  test.for([
    ["mark_task", "'ask', 'success'"],
    ["mark_run", "'failed'"],
    ["cancel_run", ""],
  ])("is withdrawn by %s", async ([name, args]) => {
    const run = await asked("plain");
    await operate(millrace, run, name!, args);
    expect(await statesOf(run)).toEqual(["withdrawn"]);
    await expect(operate(millrace, run, "approve", "'ask'")).rejects.toThrow("was withdrawn at");
  });

  test("says when there is nothing to decide", async () => {
    const session = await millrace.session();
    for (const [statements, message] of [
      ["select millrace.approve('form', 'new', 'ask')", "has not asked for approval yet"],
      ["select millrace.approve('form', 'new', 'total')", "is not an approval"],
      ["select millrace.approve('form', 'new', 'ask', map_index => 3)", "no item 3"],
      ["select millrace.approve('form', 'new', 'ask', try_number => 2)", "made no request in try 2"],
      [
        "select millrace.cancel_run('form', 'new'); select millrace.reject('form', 'new', 'ask')",
        "ended as skipped",
      ],
    ]) {
      await expect(
        session.query(`select millrace.trigger_dag('form', run_id => 'new'); ${statements}`),
      ).rejects.toThrow(message);
    }
  });

  test("asks once for each mapped item, and again when its list is made again", async () => {
    const run = await asked("each");
    await untilStates(run, "pending", "pending");
    await expect(operate(millrace, run, "approve", "'ask'")).rejects.toThrow("is mapped, so say which item");
    await operate(millrace, run, "approve", "'ask', map_index => 1");
    await operate(millrace, run, "clear_tasks", "'{list}'");
    await untilStates(run, "withdrawn", "pending", "approved", "pending");
    await operate(millrace, run, "approve", `'ask', '{"region": "north"}', map_index => 1`);
    await operate(millrace, run, "approve", "'ask', map_index => 0");
    expect(await millrace.ended(run)).toBe("success");
    expect((await millrace.results(run)).echo.map(({ answers }) => answers.region)).toEqual([
      "east",
      "north",
    ]);
  });

  test("notifies with secrets masked, and still hands a task the real default", async () => {
    const run = await asked("secret");
    await eventually(async () => expect(await callbackLines(run)).toEqual(["finance: Use ***?", "***"]));
    await operate(millrace, run, "approve", `'ask', '{"token": "***"}'`);
    await millrace.ended(run);
    const results = await millrace.results(run);
    expect(results.use).toBe(SECRET.length);
    expect(await requests(run)).toMatchObject([
      { subject: "Use ***?", body: "***", answers: { token: "***" } },
    ]);
    expect(JSON.stringify([await requests(run), results, await millrace.log(run, "ask")])).not.toMatch(
      /hunter2|sealed/,
    );
  });

  test("is asked afresh when its group is retried, and a rejection retries no group", async () => {
    const run = await asked("grouped");
    expect(
      await millrace.rows("select message from millrace.why_waiting($1, $2, 'ask')", [run.dagId, run.runId]),
    ).toEqual([{ message: expect.stringContaining("finance") }]);
    await operate(millrace, run, "approve", "'ask'");
    await untilStates(run, "approved", "pending");
    await operate(millrace, run, "reject", "'ask'");
    expect(await millrace.state(run)).toBe("failed");
  });

  test("expires at once when its deadline is a moment that has passed", async () => {
    const run = await millrace.run("overdue", {}, "2021-01-31");
    expect(await millrace.errors(run)).toEqual({
      ask: "The request reached its deadline at 2021-01-31T17:00:00+00:00 with no decision.",
    });
  });

  test("has at most one open request, and a task that agrees with it, whatever people do", async () => {
    const acts = {
      approve: ["approve", "'ask'"],
      reject: ["reject", "'ask'"],
      clear: ["clear_tasks", ""],
      mark: ["mark_task", "'ask', 'skipped'"],
      cancel: ["cancel_run", ""],
    } as const;
    const property = fc.asyncProperty(
      fc.array(fc.subarray(Object.values(acts), { minLength: 1 }), { minLength: 3, maxLength: 3 }),
      async (rounds) => {
        const run = await asked("lenient");
        let decisions = 0;
        for (const round of rounds) {
          const done = await Promise.allSettled(
            round.map(([name, args]) => operate(millrace, run, name, args)),
          );
          for (const [index, one] of done.entries()) {
            if (one.status === "rejected") expect(one.reason.code).toBe("55000");
            else if (["approve", "reject"].includes(round[index]![0])) decisions++;
          }
          const ask = await eventually(async () => {
            const { ask } = await millrace.states(run);
            expect(["deferred", "success", "skipped", "failed"]).toContain(ask);
            return ask;
          });
          const states = await statesOf(run);
          expect(states.indexOf("pending")).toBe(ask === "deferred" ? states.length - 1 : -1);
          expect(states.filter((state) => state === "approved" || state === "rejected")).toHaveLength(
            decisions,
          );
          if (ask === "success") expect(states.at(-1)).toBe("approved");
        }
        await operate(millrace, run, "cancel_run").catch(() => undefined);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 8 });
  });
});

test("a deadline has the outcome that was asked for, and no decision is taken after it", async () => {
  const [run, untimed] = await Promise.all([asked("timed"), asked("plain")]);
  await untilStates(run, "pending", "pending", "pending", "pending");
  // The run's lock keeps the deadline's job back, so this decision falls between the deadline and that job.
  const owner = await millrace.session();
  await owner.query("begin");
  await owner.query("select from millrace_engine.runs where run_id = $1 for no key update", [run.runId]);
  await millrace.advanceClock("25 hours");
  await owner.query("select from millrace_engine.runs limit 1");
  expect(await mayDecide(owner, run)).toEqual([false, false, false, false]);
  await expect(decide(owner, run, "approve")).rejects.toThrow("reached its deadline at");
  await owner.query("rollback");

  expect(await millrace.ended(run)).toBe("failed");
  expect(await millrace.states(run)).toEqual({
    ask: "failed",
    approve: "success",
    reject: "skipped",
    skip: "skipped",
  });
  expect(await statesOf(run)).toEqual(["expired", "expired", "expired", "expired"]);
  expect((await millrace.results(run)).approve).toMatchObject({ answers: { n: 1 }, decidedBy: null });
  await expect(decide(owner, run, "approve")).rejects.toThrow("reached its deadline at");
  expect(await statesOf(untimed)).toEqual(["pending"]);
});

describe("with its worker killed", () => {
  const alone = useInstallation({ scheduler: false, worker: false });

  test("a request stays open, and a decision ends its task", async () => {
    await alone.define(`dag("solo", {}, () => approval("ask", { role: "Admin" }));`);
    const worker = await alone.spawnWorker({ slots: 1 });
    const run = await alone.trigger("solo");
    await alone.reaches(run, { ask: "deferred" });
    worker.kill("SIGKILL");
    await operate(alone, run, "approve", "'ask'");
    expect(await alone.state(run)).toBe("success");
    expect((await alone.results(run)).ask).toMatchObject({ answers: {} });
  });
});
