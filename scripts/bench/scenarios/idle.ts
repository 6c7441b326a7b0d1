import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { airflowOf } from "../peers/airflow/index.ts";
import { runToEnd } from "../peers/airflow/runs.ts";
import { openDoors } from "../rig/doors.ts";
import { install, startScheduler, startWebserver } from "../rig/installation.ts";
import type { Service } from "../rig/programs.ts";
import { cpuPercent, memoryMb } from "../rig/usage.ts";
import type { Bench } from "../scenario.ts";
import { listed } from "../workloads/listed.ts";
import { load, timeWorkload } from "../workloads/millrace.ts";
import { clock } from "../workloads/standard.ts";

/** After a minute of quiet, over half a minute. */
async function atRest(bench: Bench, services: Service[]): Promise<Record<"cpu" | "memory", number[]>> {
  await sleep(bench.sized(60_000, 500));
  const [cpu, memory]: [number[], number[]] = [[], []];
  while (cpu.length < 3) {
    cpu.push(await cpuPercent(services, bench.sized(10_000, 500)));
    memory.push(memoryMb(services));
  }
  return { cpu, memory };
}

/** Each has 50 DAGs, has run a task and has answered its APIs, so that nothing is left to be loaded on first use. */
export async function idle(bench: Bench): Promise<void> {
  const site = await install(bench, "idle");
  const webserver = await startWebserver(site);
  const services = [webserver, startScheduler(site), site.start("worker")];
  await load(site, [...listed, clock]);
  await timeWorkload(site, clock);
  const doors = await openDoors(bench, site, webserver.origin);
  await doors.rest("/dags");
  await doors.graphql("{ dags { nodes { dagId } } }");
  const own = await atRest(bench, services);
  await Promise.all(services.map((service) => service.stop()));

  const airflow = await airflowOf(bench);
  const peer = await airflow?.inTurn(async () => {
    await runToEnd(airflow, clock, [randomUUID()]);
    await airflow.rest("/dags");
    return atRest(bench, airflow.services);
  });
  const parts = "scheduler, worker and webserver";
  bench.record({
    work: `Idle memory of ${parts}`,
    unit: "MB",
    samples: own.memory,
    against: peer && { name: "Airflow", samples: peer.memory },
    target: { times: 2 },
  });
  // Airflow's is left out, since it is tuned here to poll twenty times as often as it would.
  bench.record({
    work: `Idle CPU of ${parts}`,
    unit: "%",
    samples: own.cpu,
    target: { atMost: 1 },
  });
}
