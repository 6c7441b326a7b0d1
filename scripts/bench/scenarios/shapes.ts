import { startDbos } from "../peers/dbos.ts";
import { grouped } from "../results/table.ts";
import { takeTurns } from "../rig/timing.ts";
import { type Bench, fewRounds } from "../scenario.ts";
import { atWork, installWith } from "../workloads/millrace.ts";
import type { Workload } from "../workloads/workload.ts";

/** Generated graphs. Another `--seed` gives ones that nobody has tuned to. */
export async function shapes(bench: Bench): Promise<void> {
  const { seed } = bench.options;
  const [tasks, runs] = [bench.sized(2000, 10), bench.sized(40)];
  const all = {
    [`Random tree of ${grouped(tasks)}`]: { dagId: "tree", form: "tree", runs: 1, tasks, seed },
    [`Random wide graph of ${grouped(tasks)}`]: {
      dagId: "wide",
      form: "random",
      runs: 1,
      tasks,
      width: tasks,
      seed,
    },
    [`Random deep graph of ${grouped(tasks)}`]: {
      dagId: "deep",
      form: "random",
      runs: 1,
      tasks,
      width: 8,
      seed,
    },
    [`${runs} runs of a random graph of 50`]: { dagId: "small", form: "random", runs, tasks: 50, seed },
  } satisfies Record<string, Workload>;
  const site = await installWith(bench, "shapes", Object.values(all));
  const dbos = await startDbos(bench);

  for (const [title, workload] of Object.entries(all)) {
    await bench.part(`${title}, seed ${seed}`, async (work) => {
      const [{ samples }, against] = await takeTurns(
        fewRounds(bench),
        atWork(site, workload),
        dbos(workload),
      );
      bench.record({ work, unit: "tasks/s", samples, against, target: { times: 3 } });
    });
  }
}
