import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, context, dag, type DagOptions, fail, group, sensor } from "millrace";
import { now, type Stamp, write } from "./record.ts";
import { capacities, intervalSeconds, plannedError, rate } from "./rules.ts";
import { linger, recordCallback, recorded, split, step } from "./steps.ts";

const common = {
  onSuccess: recordCallback,
  onFailure: recordCallback,
  // Only the task that is meant to fail has retries, so any other failure shows in its run.
  defaults: { lostWorkerRetries: 100, retryDelay: { milliseconds: 100 } },
} satisfies DagOptions;

dag("mapped", common, () => {
  step("total")(step("item").map(split()()));
});

dag("mixed", common, () => {
  const first = step("first")();
  const flaky = step(
    "flaky",
    {
      work({ tryNumber }) {
        if (tryNumber === 1) throw new Error(plannedError);
      },
    },
    { retries: 1 },
  )(first);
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

const params = { customer: "nobody" };
const perCustomer = { key: "params.customer" } as const;

// The chaos run holds the task "held" as it triggers the run, and releases it later.
dag("controlled", { ...common, params }, () => {
  const list = split()();
  const both = { takes: () => ({ narrow: 1, wide: 2 }), work: linger };
  const keyed = { takes: ({ conf }: Context) => ({ [`key/${String(conf.customer)}`]: 1 }), work: linger };
  const grouped = { takes: ({ runId }: Context) => ({ [`group/${runId}`]: 1 }), work: linger };
  const rateLimit = { starts: rate.starts, per: { milliseconds: rate.perMs } };
  const results = [
    step("both", both, { pools: { narrow: 1, wide: 2 } }).map(list),
    step("keyed", keyed, { limitPerKey: perCustomer }).map(list),
    step(rate.taskId, {}, { rateLimit }).map(list),
    step("held")(list),
  ];
  group(
    "capped",
    () => {
      results.push(step("left", grouped).map(list), step("right", grouped).map(list));
    },
    { maxActiveTasks: capacities.group },
  );
  step("total")(...results);
});

dag("keyed_runs", { ...common, params, limitPerKey: perCustomer }, () => {
  const counted = {
    takes: ({ conf }: Context) => ({ [`runKey/${String(conf.customer)}`]: 1 }),
    work: linger,
  };
  step("second", counted)(step("first", counted)());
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
