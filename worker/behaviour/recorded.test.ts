import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { operate, release, steps } from "./test-support/steps.ts";

const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const rules = read("fixtures/trigger-rules.json").cases;
const outcomes = read("fixtures/dag-outcomes.json").cases;
const { given, cases: templates } = read("../sdk/templates/fixtures/airflow.json");

const millrace = useInstallation({ worker: false });

beforeAll(async () => {
  await millrace.define(`${steps(millrace)}
    dag("rules", {}, () => {
      const three = (state) => [0, 1, 2].map((n) => step(state + n));
      const upstream = Object.fromEntries(
        ["success", "failed", "upstream_failed", "skipped", "running"].map((state) => [state, three(state)]));
      for (const blocked of upstream.upstream_failed) blocked.after(upstream.failed[0]);
      // Airflow saw these states all at once, and there a failure outranks a skip.
      empty("failures", { triggerRule: "all_done" }).after(...upstream.failed, ...upstream.upstream_failed)
        .before(...upstream.skipped);
      ${JSON.stringify(rules)}.forEach(({ rule, upstream: states }, n) =>
        step("case" + n, { triggerRule: rule }).after(...states.map((state, place) => upstream[state][place])));
    });

    ${JSON.stringify(outcomes)}.forEach(({ tasks }, n) => dag("outcome" + n, {}, () => {
      const added = {};
      for (const { id, after, rule: triggerRule, does, choose } of tasks) {
        added[id] = does === "branch" ? branch(id, () => choose, { triggerRule })()
          : does === "shortCircuit" ? shortCircuit(id, () => false, { triggerRule })() : step(id, { triggerRule });
        for (const upstream of after) added[id].after(added[upstream]);
      }
    }));

    const given = ${JSON.stringify(given)};
    dag(given.dagId, { params: given.params }, () => {
      const extract = task("extract", async () => {
        await context().xcomPush("path", given.xcoms.extract.path);
        return given.xcoms.extract.return_value;
      })();
      const templates = ${JSON.stringify(templates.map(({ template }) => template))};
      task(given.taskId, (template) => context().render(template)).map(templates).after(extract);
    });`);
  await millrace.startWorker({ slots: 6 });
});

test.concurrent(
  "every trigger rule decides as Airflow does, as tasks end and again after a clear",
  async () => {
    const actions = { failed: "fail", skipped: "skip", running: "hang" };
    const conf = Object.entries(actions).flatMap(([state, action]) =>
      [0, 1, 2].map((n) => [state + n, action]),
    );
    const run = await millrace.trigger("rules", Object.fromEntries(conf));
    const decidesAsRecorded = () =>
      eventually(async () => {
        const states = await millrace.states(run);
        expect(states).toMatchObject({ skipped0: "skipped", skipped1: "skipped", skipped2: "skipped" });
        const verdict = (state) => (state === null ? "wait" : state === "success" ? "run" : state);
        expect(rules.map((one, n) => ({ ...one, then: verdict(states[`case${n}`]) }))).toEqual(rules);
      });

    await decidesAsRecorded();
    await operate(millrace, run, "clear_tasks", `'{${rules.map((_, n) => `case${n}`)}}'`);
    await decidesAsRecorded();
    for (const n of [0, 1, 2]) release(millrace, run, `running${n}`);
    await millrace.ended(run);
  },
);

test.concurrent("whole DAGs end as they do in Airflow", async () => {
  const runs = await Promise.all(
    outcomes.map(({ tasks }, n) =>
      millrace.trigger(`outcome${n}`, Object.fromEntries(tasks.map(({ id, does }) => [id, does]))),
    ),
  );
  for (const [n, run] of runs.entries()) {
    const actual = { run: await millrace.ended(run), states: await millrace.states(run) };
    expect({ ...outcomes[n], ...actual }).toEqual(outcomes[n]);
  }
});

test.concurrent("templates render in a real run as they do in Airflow", async () => {
  for (const [key, value] of Object.entries(given.variables)) {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    await millrace.rows("select millrace.set_variable($1, $2)", [key, text]);
  }
  const { dagId, runId, conf, logicalDate, dataIntervalEnd } = given;
  const trigger = "select millrace.trigger_dag($1, $2, $3, $4, $4, $5)";
  await millrace.rows(trigger, [dagId, conf, runId, logicalDate, dataIntervalEnd]);
  await millrace.ended(given);

  const [results, errors] = await Promise.all([millrace.results(given), millrace.errors(given)]);
  for (const [n, { template, rendered, error }] of templates.entries()) {
    if (error) expect(errors[`render[${n}]`], template).toContain(error);
    else expect(results[`render[${n}]`], template).toBe(rendered);
  }
});
