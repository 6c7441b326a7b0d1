import { writeFileSync } from "node:fs";
import pg from "pg";
import { beforeAll, describe, expect, test } from "vitest";
import { Keyring } from "../../db/client/secrets/keyring.ts";
import { rotateKey } from "../../db/client/secrets/rotate.ts";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { operate } from "./test-support/steps.ts";

const millrace = useInstallation();

beforeAll(() =>
  millrace.define(`
    const remote = defineOperator({
      name: "remote",
      options: {},
      async execute(_options, { resume, jobKey, conf, tryNumber, maskSecret }) {
        if (resume && conf.fails) throw new Error("The job failed");
        if (resume || tryNumber === conf.succeedsAt) return;
        while (conf.gate && !fs.existsSync(conf.gate)) await new Promise((go) => setTimeout(go, 20));
        const token = conf.hasSecret ? ["zq", "token"].join("-") : "none";
        if (conf.hasSecret) await maskSecret(token);
        console.log(jobKey);
        defer({ delay: { seconds: conf.seconds ?? 86400 }, state: { job: jobKey, token } });
      },
      async onKill({ job, token }, { jobKey, tryNumber, conf, variable }) {
        if (conf.needs) await variable(conf.needs);
        console.log([job, jobKey, tryNumber, token, token.length].join(" "));
      },
    });
    dag("plain", {}, () => void remote("a"));
    dag("mixed", {}, () => {
      remote.map("each", [1, 2], () => ({}));
      waitSensor("sensor", { timeToWait: { days: 1 } });
    });
    dag("pooled", {}, () => void remote("a", { pool: "narrow" }));
    dag("limited", {}, () => void remote("a", { executionTimeout: { hours: 1 }, retries: 1, retryDelay: { seconds: 0 } }));
    dag("bounded", { runTimeout: { hours: 1 } }, () => void remote("a"));`),
);

const callbacksOf = ({ dagId, runId }, columns, view = "callbacks") =>
  millrace.rows(
    `select ${columns} from millrace.${view} where dag_id = $1 and run_id = $2 order by callback_id`,
    [dagId, runId],
  );

async function deferred(dagId, conf = {}) {
  const run = await millrace.trigger(dagId, conf);
  await millrace.reaches(run, { a: "deferred" });
  return { ...run, job: (await millrace.log(run, "a"))[0] };
}

/** Waits until onKill has run once, with the first try's state and context. */
async function killed(run, token = "none 4") {
  await eventually(async () =>
    expect(await callbacksOf(run, "event, state")).toEqual([{ event: "kill", state: "success" }]),
  );
  expect((await callbacksOf(run, "line", "callback_logs")).at(-1)).toEqual({
    line: `${run.job} ${run.job} 1 ${token}`,
  });
}

const refused = (run) =>
  eventually(async () => expect(await callbacksOf(run, "line", "callback_logs")).not.toEqual([]));

describe.concurrent("onKill", () => {
  test.for([
    "cancel_run($1, $2)",
    "clear_tasks($1, $2)",
    "mark_task($1, $2, 'a', 'success')",
    "mark_task($1, $2, 'a', 'failed')",
  ])("runs after %s", async (operation) => {
    const run = await deferred("plain");
    await millrace.rows(`select millrace.${operation}`, [run.dagId, run.runId]);
    await killed(run);
  });

  test("runs for each deferred item, not for other operators, and not after a rollback", async () => {
    const run = await millrace.trigger("mixed");
    await millrace.reaches(run, { "each[0]": "deferred", "each[1]": "deferred", sensor: "deferred" });
    await millrace.rows(`begin; select millrace.cancel_run('mixed', '${run.runId}'); rollback`);
    expect(await callbacksOf(run, "state")).toEqual([]);
    await operate(millrace, run, "cancel_run");
    expect(await millrace.byTask(run, "event", "callbacks")).toEqual({
      "each[0]": "kill",
      "each[1]": "kill",
    });
  });

  test.for([false, true])("doesn't run for a try that ended by itself (failing: %s)", async (fails) => {
    const run = await millrace.run("plain", { seconds: 0, fails });
    expect(run.state).toBe(fails ? "failed" : "success");
    await operate(millrace, run, "clear_tasks");
    expect(await callbacksOf(run, "state")).toEqual([]);
  });
});

test("it runs when a clear overtakes the deferral on its way to the database", async () => {
  const gate = millrace.path("gate");
  const run = await millrace.trigger("plain", { gate });
  await millrace.reaches(run, { a: "running" });
  const operator = new pg.Client(millrace.url);
  await operator.connect();
  try {
    await operator.query("begin");
    await operator.query("select from millrace_engine.runs where run_id = $1 for no key update", [run.runId]);
    writeFileSync(gate, "");
    await eventually(async () => expect(await millrace.log(run, "a")).toContain("Waiting 86400 s."));
    await operator.query("select millrace.clear_tasks($1, $2)", [run.dagId, run.runId]);
    await operator.query("commit");
  } finally {
    await operator.end();
  }
  await killed({ ...run, job: (await millrace.log(run, "a"))[0] });
});

test("it runs for a task that has been woken and waits for a slot", async () => {
  await millrace.rows("select millrace.set_pool('narrow', 1)");
  const run = await deferred("pooled", { seconds: 600 });
  await millrace.rows("select millrace.set_pool('narrow', 0)");
  await millrace.advanceClock("11 minutes");
  await millrace.reaches(run, { a: "queued" });
  await operate(millrace, run, "cancel_run");
  await killed(run);
});

test("it runs after a timeout of the run or the task, and the task's retry waits for it", async () => {
  const [bounded, limited] = await Promise.all([
    deferred("bounded"),
    deferred("limited", { needs: "gate", succeedsAt: 2 }),
  ]);
  await millrace.advanceClock("61 minutes");
  await Promise.all([killed(bounded), refused(limited)]);
  expect(await millrace.states(limited)).toEqual({ a: "up_for_retry" });
  await millrace.rows("select millrace.set_variable('gate', 'open')");
  await millrace.advanceClock("1 minute");
  await killed(limited);
  expect(await millrace.ended(limited)).toBe("success");
});

test("a late one gets its own try's job after a clear, and its secret after a rotation", async () => {
  const run = await deferred("plain", { needs: "later", hasSecret: true });
  await operate(millrace, run, "clear_tasks");
  await refused(run);
  await eventually(async () => expect((await millrace.log(run, "a", 2))[0]).toMatch(/^\w{32}$/));
  expect((await millrace.log(run, "a", 2))[0]).not.toBe(run.job);

  const saved = () =>
    millrace.value("select string_agg(saved_state::text, '') from millrace_engine.callbacks");
  const oldId = await millrace.value("select millrace_engine.secret_key_id()");
  expect(await saved()).toContain(oldId);
  expect(await saved()).not.toContain("zq-token");
  await rotateKey(millrace.db, new Keyring(millrace.settings.homeFolder), false);
  expect(await saved()).not.toContain(oldId);

  await millrace.rows("select millrace.set_variable('later', 'now')");
  await millrace.advanceClock("3 minutes");
  await killed(run, "*** 8");
});
