// What the machine can do with no history, dependencies or logs. Both measure tasks a second.
import { createDatabase } from "../rig/server.ts";
import type { Contender } from "../rig/timing.ts";
import type { Bench } from "../scenario.ts";
import { startPeer } from "./child.ts";

export async function startGraphileWorker({ server, cleanUps }: Bench): Promise<(jobs: number) => Contender> {
  const url = await createDatabase(server, "bare_jobs", cleanUps);
  const rate = await startPeer("graphile-worker-process.ts", [url], cleanUps);
  return (jobs) => ({ name: "graphile-worker", measure: () => rate({ jobs }) });
}

export async function startSpawner({
  cleanUps,
}: Bench): Promise<(count: number, ...command: string[]) => Contender> {
  const rate = await startPeer("spawn-process.ts", [], cleanUps);
  return (count, ...command) => ({
    name: `Node spawning \`${command.join(" ")}\``,
    measure: () => rate({ count, command }),
  });
}
