import { withinAFifth } from "../results/row.ts";
import { grouped } from "../results/table.ts";
import { aTenth, atBothSizes, tenTenths } from "../rig/growth.ts";
import { takeTurns, timed } from "../rig/timing.ts";
import { type Bench, fewRounds } from "../scenario.ts";
import { atWork, installWith, load, timeWorkload } from "../workloads/millrace.ts";
import { clock } from "../workloads/standard.ts";
import type { Workload } from "../workloads/workload.ts";

const kinds: [title: string, size: number, shape: Pick<Workload, "form" | "width" | "taskOptions">][] = [
  ["tasks in a chain", 10_000, { form: "chain" }],
  ["tasks in fully joined layers of 50", 10_000, { form: "layers", width: 50 }],
  [
    "mapped items with a concurrency key each",
    100_000,
    { form: "mapped", taskOptions: { limitPerKey: { key: "item" } } },
  ],
];

export async function largeDags(bench: Bench): Promise<void> {
  for (const [title, fullSize, shape] of kinds) {
    const size = bench.sized(fullSize / 10) * 10;
    await bench.part(`One DAG of ${grouped(size)} ${title}`, async (work) => {
      const { full, tenth } = await atBothSizes(bench, size, async (own, tasks) => {
        const workload: Workload = { dagId: "large", runs: 1, tasks, ...shape };
        const site = await installWith(own, "large_dag", [clock]);
        await timeWorkload(site, clock);
        const loadMs = await timed(() => load(site, [workload]));
        const rounds = shape.form === "mapped" ? 1 : fewRounds(bench);
        const [{ samples }] = await takeTurns(rounds, { ...atWork(site, workload), startsCold: true });
        return { rates: samples, load: [loadMs / 1000] };
      });
      bench.record({
        work,
        unit: "tasks/s",
        samples: full.rates,
        against: aTenth(tenth.rates),
        target: withinAFifth,
      });
      if (shape.form !== "mapped")
        bench.record({
          work: `${work}: loading`,
          unit: "s",
          samples: full.load,
          against: tenTenths(tenth.load),
          target: withinAFifth,
        });
    });
  }
}
