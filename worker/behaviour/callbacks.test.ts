import { beforeAll, describe, expect, test } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { operate, release, steps } from "./test-support/steps.ts";

const millrace = useInstallation();

beforeAll(() =>
  millrace.define(`${steps(millrace)}
    const say = ({ taskId, tryNumber, state, error }) => console.log([taskId ?? "DAG", tryNumber, state, error].join("|"));
    const defaults = { onSuccess: say, onFailure: say, onRetry: say, onSkipped: say, retries: 1, retryDelay: { seconds: 0 } };
    dag("told", { defaults, onSuccess: say, onFailure: say }, () => chain(step("a"), step("b")));
    dag("unmappable", {}, () => task("each", act, { onFailure: say }).map(step("list")));
    dag("stubborn", {}, () => step("a", {
      async onSuccess({ xcomPull, variable }) { console.log("got " + await xcomPull("a") + " for " + await variable("to")); },
    }));
    dag("exiting", {}, () => step("a", { onSuccess: () => process.exit(3) }));
    dag("due", { onSlaMiss: say, defaults: { sla: { hours: 1 } } }, () => chain(step("quick"), step("slow"), step("unstarted")));
    dag("daily", { schedule: "@daily", catchup: true, startDate: "2024-01-02", endDate: "2024-01-02" }, () =>
      step("a", { sla: { hours: 2 } }));`),
);

const callbacksOf = ({ dagId, runId }, columns, view = "callbacks") =>
  millrace.rows(
    `select ${columns} from millrace.${view} where dag_id = $1 and run_id = $2 order by callback_id`,
    [dagId, runId],
  );

/** What the run's callbacks printed, once all are done. */
const said = (run) =>
  eventually(async () => {
    expect(await callbacksOf(run, "state")).not.toContainEqual({ state: "queued" });
    return (await callbacksOf(run, "event || ' ' || line as line", "callback_logs")).map(({ line }) => line);
  });

describe.concurrent("callbacks", () => {
  test.for([
    [
      ["fail", "succeed"],
      [
        "retry a|1|up_for_retry|it broke",
        "success a|2|success|",
        "success b|1|success|",
        "success DAG|0|success|",
      ],
    ],
    [
      ["fail"],
      [
        "retry a|1|up_for_retry|it broke",
        "failure a|2|failed|it broke",
        "failure DAG|0|failed|Task a failed: it broke",
      ],
    ],
    [["skip"], ["skip a|1|skipped|", "success DAG|0|success|"]],
  ])("tell of each event once when a task's tries %j", async ([a, lines]) => {
    const run = await millrace.run("told", { a });
    expect(await said(run)).toEqual(lines);
    expect((await millrace.log(run, "a")).join()).not.toContain("|");
  });

  test("tell of a cancel, unless it is rolled back", async () => {
    const run = await millrace.trigger("told", { a: "hang" });
    await millrace.reaches(run, { a: "running" });
    await millrace.rows(`begin; select millrace.cancel_run('told', '${run.runId}'); rollback`);
    expect(await callbacksOf(run, "state")).toEqual([]);
    await operate(millrace, run, "cancel_run");
    expect(await said(run)).toEqual([
      "failure a|1|failed|The run was cancelled",
      "failure DAG|0|failed|The run was cancelled",
    ]);
  });

  test("tell of a mapped task that fails for want of a list", async () => {
    expect(await said(await millrace.run("unmappable"))).toEqual([
      expect.stringContaining("failure each|0|failed|Can't map"),
    ]);
  });
});

/** Waits until the callback's latest try has this number and has been recorded. */
const tried = (run, tries) =>
  eventually(async () =>
    expect(await callbacksOf(run, "try_number", "callback_logs")).toContainEqual({ try_number: tries }),
  );

test("a callback that throws is tried again, with a log for each try", async () => {
  const run = await millrace.run("stubborn");
  await tried(run, 1);
  await millrace.rows("select millrace.set_variable('to', 'ops')");
  await millrace.advanceClock("1 minute");
  const lines = await said(run);
  expect([lines[0], lines.at(-1)]).toEqual([expect.stringContaining('"to"'), "success got 1 for ops"]);
  expect(await callbacksOf(run, "state, error")).toEqual([{ state: "success", error: null }]);
});

test("a callback that kills its process is given up after five tries, and the run stays a success", async () => {
  const run = await millrace.run("exiting");
  for (const tries of [1, 2, 3, 4, 5]) {
    await tried(run, tries);
    await millrace.advanceClock("3 minutes");
  }
  expect(await callbacksOf(run, "state, tries")).toEqual([{ state: "failed", tries: 5 }]);
  expect(await millrace.state(run)).toBe("success");
});

test("an sla is missed at its deadline, also by a task that has not started", async () => {
  const run = await millrace.trigger("due", { slow: "hang" });
  await millrace.reaches(run, { slow: "running" });
  expect(await callbacksOf(run, "state")).toEqual([]);
  await millrace.advanceClock("1 hour");
  await eventually(async () =>
    expect((await said(run)).sort()).toEqual(["sla_miss slow|1|running|", "sla_miss unstarted|0||"]),
  );
  release(millrace, run, "slow");
  expect(await millrace.ended(run)).toBe("success");
});

test("a scheduled run's sla counts from its interval's end, and a backfill has none", async () => {
  await millrace.rows("select millrace.backfill('daily', '2024-01-01', '2024-01-01')");
  const ended = "select from millrace.dag_runs where dag_id = 'daily' and state = 'success'";
  await eventually(async () => expect(await millrace.rows(ended)).toHaveLength(2));
  await millrace.advanceClock("1 day");
  const misses = () => millrace.column("select deadline from millrace.sla_misses where dag_id = 'daily'");
  await eventually(async () => expect(await misses()).toEqual([new Date("2024-01-03T02:00Z")]));
});
