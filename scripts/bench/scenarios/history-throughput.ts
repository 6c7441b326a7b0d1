import { historySizes, withHistory } from "../history/installation.ts";
import { withinAFifth } from "../results/row.ts";
import { grouped } from "../results/table.ts";
import { resetProfile } from "../rig/profile.ts";
import { takeTurns } from "../rig/timing.ts";
import { type Bench, fewRounds } from "../scenario.ts";
import { atWork, installWith, startEngine } from "../workloads/millrace.ts";
import { fanOut, manyRuns } from "../workloads/standard.ts";

export async function historyThroughput(bench: Bench): Promise<void> {
  const workloads = { "fan-out": fanOut(bench), "runs of 10 tasks": manyRuns(bench) };
  const all = Object.values(workloads);
  const sizes = historySizes(bench);
  const [full, tenth] = [await withHistory(bench, sizes.full), await withHistory(bench, sizes.tenth)];
  for (const site of [full, tenth]) {
    // The history is left as it was, for whoever reuses it.
    const tidy =
      "select count(millrace.delete_run(dag_id, run_id)) from millrace.dag_runs where dag_id = any ($1) and end_date is not null";
    bench.cleanUps.push(() => site.client.query(tidy, [all.map(({ dagId }) => dagId)]));
    await startEngine(bench, site, all);
  }
  const empty = await installWith(bench, "no_history", all);
  await resetProfile(bench.server);

  for (const [title, workload] of Object.entries(workloads)) {
    if (!bench.wants(title)) continue;
    const [against, ...histories] = await takeTurns(
      fewRounds(bench),
      atWork(empty, workload, "no history"),
      atWork(full, workload, grouped(sizes.full)),
      atWork(tenth, workload, grouped(sizes.tenth)),
    );
    for (const { name, samples } of histories)
      bench.record({
        work: `${name} task instances: ${title}`,
        unit: "tasks/s",
        samples,
        against,
        target: withinAFifth,
      });
  }
}
