import { airflowOf } from "../peers/airflow/index.ts";
import { airflowAtWork } from "../peers/airflow/runs.ts";
import { startGraphileWorker } from "../peers/ceilings.ts";
import { startDbos } from "../peers/dbos.ts";
import { grouped } from "../results/table.ts";
import { resetProfile } from "../rig/profile.ts";
import { type Series, takeTurns } from "../rig/timing.ts";
import type { Bench } from "../scenario.ts";
import { atWork, installWith } from "../workloads/millrace.ts";
import { chain, fanOut, manyRuns, mapped } from "../workloads/standard.ts";

const rateTargets: Record<string, number> = { DBOS: 3, Airflow: 500 };
const hopTargets: Record<string, number> = { DBOS: 1, Airflow: 150 };

const asHops = ({ name, samples }: Series): Series => ({ name, samples: samples.map((rate) => 1000 / rate) });

export async function throughput(bench: Bench): Promise<void> {
  const [hops, fan, runs, items] = [chain(bench), fanOut(bench), manyRuns(bench), mapped(bench)];
  const titled = [
    [`Chain of ${grouped(hops.tasks)}, passing a value`, hops],
    [`Fan-out of ${grouped(fan.tasks)}`, fan],
    [`${grouped(runs.runs)} runs of a 10-task chain`, runs],
    [`${grouped(items.tasks)} mapped items`, items],
  ] as const;
  const airflow = await airflowOf(bench);
  const site = await installWith(bench, "throughput", [hops, fan, runs, items]);
  const dbos = await startDbos(bench);
  const bareJobs = await startGraphileWorker(bench);
  await resetProfile(bench.server);

  for (const [title, workload] of titled) {
    await bench.part(title, async (work) => {
      const ceiling = workload === fan ? [bareJobs(fan.tasks)] : [];
      const rates = await takeTurns(
        bench.options.rounds,
        atWork(site, workload),
        dbos(workload),
        ...airflowAtWork(airflow, workload),
        ...ceiling,
      );
      const isHops = workload === hops;
      const [own, ...peers] = isHops ? rates.map(asHops) : rates;
      for (const against of peers) {
        const times = (isHops ? hopTargets : rateTargets)[against.name];
        bench.record({
          work,
          unit: isHops ? "ms a hop" : "tasks/s",
          samples: own!.samples,
          against,
          target: times ? { times } : undefined,
        });
      }
    });
  }
}
