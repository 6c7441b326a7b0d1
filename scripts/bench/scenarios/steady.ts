import { setTimeout as sleep } from "node:timers/promises";
import { type Row, withinAFifth } from "../results/row.ts";
import { rounded } from "../results/table.ts";
import { install, type Installation, startScheduler } from "../rig/installation.ts";
import { assertCount } from "../rig/timing.ts";
import { memoryMb } from "../rig/usage.ts";
import type { Bench } from "../scenario.ts";
import { startEngine, trigger, untilEnded } from "../workloads/millrace.ts";
import { range, type Workload } from "../workloads/workload.ts";

const periods = 10;
/** So many runs are kept live that the worker never rests. Some tasks log, and some return a value. */
const steadyLoad = (bench: Bench): Workload => ({
  dagId: "steady",
  form: "chain",
  runs: bench.sized(300),
  tasks: 10,
  body: "varied",
});

/** Replaces each run that ends, for a while. Gives how many it triggered, and the rate of tasks. */
async function keepBusy(
  site: Installation,
  workload: Workload,
  ms: number,
): Promise<{ triggered: number; rate: number }> {
  const start = new Date();
  let triggered = 0;
  while (Date.now() < start.getTime() + ms) {
    const runs = workload.runs - (await site.count("millrace.dag_runs where state in ('queued', 'running')"));
    if (runs > 0) await trigger(site, { ...workload, runs });
    triggered += runs;
    await sleep(50);
  }
  const end = new Date();
  const ended = await site.count("millrace.dag_runs where end_date between $1 and $2", [start, end]);
  return { triggered, rate: (ended * workload.tasks * 1000) / (end.getTime() - start.getTime()) };
}

const tablesMb = (site: Installation, condition: string): Promise<number> =>
  site.number(`select sum(bytes) / 1e6 from millrace.storage where ${condition}`);

/** The load goes on, while a scheduler that keeps next to no history deletes all that has built up. */
async function withRetention(bench: Bench, site: Installation, ms: number, before: number[]): Promise<void> {
  const workload = steadyLoad(bench);
  const last = await site.number("select max(run_number) from millrace.dag_runs");
  const oldRuns = (): Promise<number> => site.count("millrace.dag_runs where run_number <= $1", [last]);
  const built = await oldRuns();
  // No shorter than the period, whose own runs are counted at its end.
  site.place.env.MILLRACE_RETENTION_DAYS = ((ms * 2) / 86_400_000).toFixed(8);
  startScheduler(site);
  await site.until("retention to begin", async () => (await oldRuns()) < built, 500);
  const left = await oldRuns();
  const { rate } = await keepBusy(site, workload, ms);
  const deleted = (left - (await oldRuns())) * workload.tasks;

  const [work, unit] = ["Steady load with retention on", "tasks/s"];
  // A small trial's history is gone in one batch, and its rate then says nothing about retention.
  const target = deleted > 0 ? withinAFifth : undefined;
  bench.record({
    work,
    unit,
    samples: [rate],
    against: { name: "just before", samples: before },
    target,
  });
  bench.record({ work: `${work}: deleted meanwhile`, unit, samples: [(deleted * 1000) / ms] });
}

export async function steady(bench: Bench): Promise<void> {
  const workload = steadyLoad(bench);
  const periodMs = bench.sized(60_000, 1000);
  const site = await install(bench, "steady");
  const services = await startEngine(bench, site, [workload]);
  const [rates, memory, queues]: [number[], number[], number[]] = [[], [], []];
  let runs = 0;
  for (const period of range(periods)) {
    const { triggered, rate } = await keepBusy(site, workload, periodMs);
    runs += triggered;
    const figures = [
      [rates, "rate", "tasks/s", rate],
      [memory, "memory", "MB", memoryMb(services)],
      [
        queues,
        "queue tables",
        "MB",
        await tablesMb(site, "table_name in ('ready', 'attempts', 'dag_requests', 'waits')"),
      ],
      [[] as number[], "all tables", "MB", await tablesMb(site, "true")],
    ] as const;
    for (const [series, name, unit, figure] of figures) {
      series.push(figure);
      bench.record({
        work: `Steady load, period ${period + 1}: ${name}`,
        unit,
        samples: [figure],
        isDetail: true,
      });
    }
  }
  await untilEnded(site, workload.dagId);
  const tasks = runs * workload.tasks;
  assertCount(
    "tasks that ran once",
    await site.count("millrace.task_instances where state = 'success' and try_number = 1"),
    tasks,
  );

  const work = `The last third of ${rounded((periods * periodMs) / 60_000)} minutes of steady load`;
  const drift = (series: number[]): Pick<Row, "samples" | "against"> => ({
    samples: series.slice(-3),
    against: { name: "the first third", samples: series.slice(0, 3) },
  });
  bench.record({ work, unit: "tasks/s", ...drift(rates), target: withinAFifth });
  bench.record({
    work: `${work}: memory of scheduler and worker`,
    unit: "MB",
    ...drift(memory),
    target: withinAFifth,
  });
  bench.record({ work: `${work}: queue tables`, unit: "MB", ...drift(queues) });
  bench.record({
    work: "Steady load: storage",
    unit: "bytes a task",
    samples: [((await tablesMb(site, "true")) * 1e6) / tasks],
  });
  await services[0].stop();
  await withRetention(bench, site, periodMs / 2, rates.slice(-3));
}
