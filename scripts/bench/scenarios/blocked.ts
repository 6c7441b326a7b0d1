import { withinAFifth } from "../results/row.ts";
import { grouped } from "../results/table.ts";
import { atBothSizes } from "../rig/growth.ts";
import type { Installation } from "../rig/installation.ts";
import { resetProfile } from "../rig/profile.ts";
import { assertCount, takeTurns } from "../rig/timing.ts";
import { type Bench, fewRounds } from "../scenario.ts";
import { atWork, installWith } from "../workloads/millrace.ts";
import { manyRuns } from "../workloads/standard.ts";
import type { Workload } from "../workloads/workload.ts";

/** Work that waits for the whole measurement. */
interface Obstacle {
  title: string;
  size: number;
  workload(size: number): Workload;
  /** What there must be `size` of. */
  rows: string;
}

/** Holds the one slot of the pool "full". */
const holder: Workload = {
  dagId: "holder",
  form: "fan",
  runs: 1,
  tasks: 1,
  body: "hang",
  taskOptions: { pool: "full" },
};
const items = { dagId: "waiting", form: "mapped", runs: 1 } as const;
const instancesIn = (state: string): string =>
  `millrace.task_instances where dag_id = 'waiting' and task_id = 'item' and state = '${state}'`;

const obstacles: Obstacle[] = [
  {
    title: "ready tasks behind a full pool",
    size: 1_000_000,
    workload: (size) => ({ ...items, runs: 10, tasks: size / 10, taskOptions: { pool: "full" } }),
    rows: instancesIn("queued"),
  },
  {
    title: "concurrency keys of waiting tasks",
    size: 100_000,
    workload: (tasks) => ({ ...items, tasks, taskOptions: { pool: "full", limitPerKey: { key: "item" } } }),
    rows: instancesIn("queued"),
  },
  {
    title: "concurrency keys of waiting runs",
    size: 100_000,
    workload: (runs) => ({
      ...holder,
      dagId: "waiting",
      runs,
      dagOptions: { maxActiveRuns: 16, limitPerKey: { key: "params.customer" } },
    }),
    rows: "(select distinct concurrency_key from millrace.dag_runs where dag_id = 'waiting' and end_date is null) keys",
  },
  {
    title: "deferred tasks",
    size: 100_000,
    workload: (tasks) => ({ ...items, tasks, body: "defer" }),
    rows: instancesIn("deferred"),
  },
];

async function installBlocked(
  bench: Bench,
  obstacle: Obstacle,
  size: number,
  other: Workload,
): Promise<Installation> {
  const waiting = obstacle.workload(size);
  const site = await installWith(bench, "blocked", [
    other,
    holder,
    { ...waiting, dagOptions: { params: { customer: 0 }, ...waiting.dagOptions } },
  ]);
  await site.client.query("select millrace.set_pool('full', 1), millrace.trigger_dag('holder')");
  await site.untilCount(1, "millrace.task_instances where state = 'running'");
  await site.client.query(
    "select count(millrace.trigger_dag('waiting', jsonb_build_object('customer', n))) from generate_series(1, $1) n",
    [waiting.runs],
  );
  await site.untilCount(size, obstacle.rows, [], 1000);
  // Autovacuum would otherwise do this in the middle of the timings.
  await site.client.query("vacuum analyze");
  return site;
}

export async function blocked(bench: Bench): Promise<void> {
  const other = manyRuns(bench);
  const clear = await installWith(bench, "clear", [other]);
  for (const obstacle of obstacles) {
    await bench.part(obstacle.title, async (title) => {
      await atBothSizes(bench, bench.sized(obstacle.size / 100) * 100, async (own, size) => {
        const site = await installBlocked(own, obstacle, size, other);
        await resetProfile(bench.server);
        const [{ samples }, against] = await takeTurns(
          fewRounds(bench),
          atWork(site, other),
          atWork(clear, other, "none waiting"),
        );
        assertCount(`${title} still`, await site.count(obstacle.rows), size);
        bench.record({
          work: `Other work beside ${grouped(size)} ${title}`,
          unit: "tasks/s",
          samples,
          against,
          target: withinAFifth,
        });
      });
    });
  }
}
