import { type Airflow, airflowOf } from "../peers/airflow/index.ts";
import { runToEnd } from "../peers/airflow/runs.ts";
import { median } from "../results/statistics.ts";
import { openDoors, rowsIn } from "../rig/doors.ts";
import { startWebserver } from "../rig/installation.ts";
import { assertCount, takeTurns, timed } from "../rig/timing.ts";
import type { Bench } from "../scenario.ts";
import { listed } from "../workloads/listed.ts";
import { installWith, untilEnded } from "../workloads/millrace.ts";

type Lister = Pick<Airflow, "cli" | "rest">;

async function timeCommand(lister: Lister): Promise<number> {
  return timed(async () => {
    const names = new Set((await lister.cli("dags", "list", "-o", "plain")).match(/listed_\d+/g));
    assertCount("listed DAGs", names.size, listed.length);
  });
}

async function timeRequests(lister: Lister, path: string, rows: number): Promise<number> {
  const times: number[] = [];
  while (times.length < 21)
    times.push(await timed(async () => assertCount("rows", rowsIn(await lister.rest(path)), rows)));
  return median(times);
}

const lists: [title: string, times: number, time: (lister: Lister) => Promise<number>][] = [
  ["`dags list`", 8, timeCommand],
  ["REST list of 50 DAGs", 2, (lister) => timeRequests(lister, "/dags?limit=50", 50)],
  [
    "REST list of 100 task instances",
    2,
    (lister) => timeRequests(lister, "/dags/listed_0/dagRuns/listed/taskInstances?limit=100", 100),
  ],
];

/** The same commands and requests, of Millrace and of Airflow. */
export async function smallLists(bench: Bench): Promise<void> {
  const airflow = await airflowOf(bench);
  await airflow?.inTurn(() => runToEnd(airflow, listed[0]!, ["listed"]));
  const site = await installWith(bench, "small_lists", listed);
  const doors = await openDoors(bench, site, (await startWebserver(site)).origin);
  await doors.sql("select millrace.trigger_dag('listed_0', run_id => 'listed')");
  await untilEnded(site, "listed_0");
  const millrace: Lister = { cli: (...args) => site.cli(...args), rest: (path) => doors.rest(path) };

  for (const [title, times, time] of lists) {
    await bench.part(title, async (work) => {
      const peers = airflow
        ? [{ name: "Airflow", measure: () => airflow.inTurn(() => time(airflow)), mostRounds: 3 }]
        : [];
      const [{ samples }, against] = await takeTurns(
        bench.options.rounds,
        { name: "Millrace", measure: () => time(millrace) },
        ...peers,
      );
      bench.record({ work, unit: "ms", samples, against, target: { times } });
    });
  }
}
