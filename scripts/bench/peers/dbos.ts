import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { connect, createDatabase } from "../rig/server.ts";
import { assertCount, type Contender } from "../rig/timing.ts";
import type { Bench } from "../scenario.ts";
import { rateOf } from "../workloads/millrace.ts";
import type { Workload } from "../workloads/workload.ts";
import { startPeer } from "./child.ts";

/** DBOS, with a workflow for each run and a step for each task. It measures tasks a second. */
export async function startDbos({
  server,
  options,
  cleanUps,
}: Bench): Promise<(workload: Workload) => Contender> {
  if (!existsSync(path.join(import.meta.dirname, "node_modules"))) {
    execFileSync("npm", ["install", "--no-package-lock", "--ignore-scripts"], {
      cwd: import.meta.dirname,
      stdio: ["ignore", 2, 2],
    });
  }
  const url = await createDatabase(server, "dbos", cleanUps);
  const time = await startPeer<Workload>("dbos-process.ts", [url, String(options.dbosSlots)], cleanUps);
  const client = await connect(url, cleanUps);

  async function recordedSteps(): Promise<number> {
    const { rows } = await client.query<{ n: number }>(
      "select count(*)::integer as n from dbos.operation_outputs where error is null",
    );
    return rows[0]?.n ?? 0;
  }

  return (workload) => ({
    name: "DBOS",
    async measure() {
      const before = await recordedSteps();
      const ms = await time(workload);
      assertCount("steps of DBOS", (await recordedSteps()) - before, workload.runs * workload.tasks);
      return rateOf(workload, ms);
    },
  });
}
