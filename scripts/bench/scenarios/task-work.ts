import { startSpawner } from "../peers/ceilings.ts";
import { grouped } from "../results/table.ts";
import { takeTurns } from "../rig/timing.ts";
import { type Bench, fewRounds } from "../scenario.ts";
import { atWork, installWith } from "../workloads/millrace.ts";
import { manyRuns } from "../workloads/standard.ts";
import { talk, type Workload } from "../workloads/workload.ts";

/** Tasks that do something: start a process, or log and pass values on. */
export async function taskWork(bench: Bench): Promise<void> {
  const shells: Workload = { dagId: "shells", form: "fan", runs: 1, tasks: bench.sized(1000), body: "bash" };
  const silent = manyRuns(bench);
  const talkative: Workload = { ...silent, dagId: "talkative", body: "talk" };
  const site = await installWith(bench, "task_work", [shells, silent, talkative]);
  const unit = "tasks/s";

  await bench.part(`${grouped(shells.tasks)} \`bash\` tasks running \`true\``, async (work) => {
    const spawning = await startSpawner(bench);
    const peers = [spawning(shells.tasks, "true"), spawning(shells.tasks, "bash", "-c", "true")];
    const [{ samples }, bare, throughBash] = await takeTurns(
      fewRounds(bench),
      atWork(site, shells),
      ...peers,
    );
    bench.record({ work, unit, samples, against: bare, target: { times: 0.6 } });
    bench.record({ work, unit, samples, against: throughBash });
  });

  await bench.part(`Tasks that log ${talk.lines} lines and pass ${talk.bytes / 1000} kB on`, async (work) => {
    const [{ samples }, against] = await takeTurns(
      fewRounds(bench),
      atWork(site, talkative),
      atWork(site, silent, "no-ops"),
    );
    bench.record({ work, unit, samples, against, target: { times: 0.5 } });
  });
}
