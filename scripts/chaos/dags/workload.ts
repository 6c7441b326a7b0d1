import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, context, dag, type DagOptions, fail, sensor } from "millrace";
import { now, type Stamp, write } from "./record.ts";
import { capacities, intervalSeconds, plannedError } from "./rules.ts";
import { linger, recordCallback, recorded, split, step } from "./steps.ts";

const common = {
  onSuccess: recordCallback,
  onFailure: recordCallback,
  defaults: { retries: 100, retryDelay: { milliseconds: 100 } },
} satisfies DagOptions;

dag("mapped", common, () => {
  step("total")(step("item").map(split()()));
});

dag("mixed", common, () => {
  const first = step("first")();
  const flaky = step("flaky", {
    work({ tryNumber }) {
      if (tryNumber === 1) throw new Error(plannedError);
    },
  })(first);
  const sensed = sensor("sensor", (input: Stamp) => context().resume !== null && recorded([input]), {
    interval: { milliseconds: 300 },
  })(first);
  step("join")(flaky, sensed);
});

dag("failing", common, () => {
  const first = step("first")();
  step("never")(step("doomed", { work: () => fail(plannedError) })(first));
  step("beside")(first);
});

dag("pooled", { ...common, maxActiveTasks: capacities.dag }, () => {
  const list = split()();
  const taking = (takes: (context: Context) => Record<string, number>): Parameters<typeof step>[1] => ({
    takes: (running) => ({ dag: 1, ...takes(running) }),
    work: linger,
  });
  const [light, heavy] = [taking(() => ({ narrow: 1 })), taking(() => ({ wide: 2 }))];
  const [few, fewInRun] = [
    taking(() => ({ task: 1 })),
    taking(({ runId }) => ({ [`taskInRun/${runId}`]: 1 })),
  ];
  step("total")(
    step("light", light, { pool: "narrow" }).map(list),
    step("heavy", heavy, { pool: "wide", poolSlots: 2 }).map(list),
    step("few", few, { maxActiveTisPerDag: capacities.task }).map(list),
    step("few_in_run", fewInRun, { maxActiveTisPerDagrun: capacities.taskInRun }).map(list),
  );
});

// One task at a time in each run, so its running tasks count its active runs.
dag("few_runs", { ...common, maxActiveRuns: capacities.runs }, () => {
  const counted = { takes: () => ({ runs: 1 }), work: linger };
  step("second", counted)(step("first", counted)());
});

// Long enough to be caught by a clear, or by the end of a lease.
dag("slow", common, () => {
  async function work(stamp: Stamp): Promise<void> {
    // Left for Millrace to kill.
    spawn("sleep", ["3600"], { detached: true, stdio: "ignore" });
    const beats = setInterval(() => write(stamp, { event: "alive" }), 100);
    const endsAt = now() + Number(context().conf.slowMs);
    try {
      while (now() < endsAt) {
        await sleep(400);
        const since = now();
        await context().xcomPush("progress", stamp);
        write(stamp, { event: "pushed", since });
      }
    } finally {
      clearInterval(beats);
    }
  }
  step("after")(step("slow", { work })());
});

for (const [dagId, seconds] of Object.entries(intervalSeconds)) {
  const startDate = process.env.CHAOS_START_DATE;
  dag(dagId, { ...common, schedule: { seconds }, startDate, catchup: dagId === "every_interval" }, () => {
    step("second")(step("first")());
  });
}
