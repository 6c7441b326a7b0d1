import { createRequire } from "node:module";
import { assertCount, timed } from "../rig/timing.ts";
import { upstreamsOf, type Workload } from "../workloads/workload.ts";
import { inLanes, serve } from "./child.ts";

/** The part of DBOS that is used here. It isn't installed when the project is type-checked. */
interface Dbos {
  setConfig(config: object): void;
  launch(): Promise<void>;
  registerWorkflow<Workflow>(workflow: Workflow, config: { name: string }): Workflow;
  runStep<Result>(step: () => Promise<Result>, config: { name: string }): Promise<Result>;
}

const { DBOS } = createRequire(import.meta.url)("@dbos-inc/dbos-sdk") as { DBOS: Dbos };
const [url, slots] = [process.argv[2], Number(process.argv[3])];

const nothing = (): Promise<void> => DBOS.runStep(async () => undefined, { name: "nothing" });

async function relay(steps: number): Promise<void> {
  let sum = 0;
  await inLanes(steps, 1, async () => (sum = await DBOS.runStep(async () => sum + 1, { name: "add" })));
  assertCount("as the sum", sum, steps);
}

/** The pool of connections bounds how many steps are recorded at once. */
async function followGraph(workload: Workload): Promise<void> {
  const ends: Promise<void>[] = [];
  for (const upstreams of upstreamsOf(workload))
    ends.push(Promise.all(upstreams.map((index) => ends[index]!)).then(nothing));
  await Promise.all(ends);
}

function runSteps(workload: Workload): Promise<void> {
  const { form, tasks, body } = workload;
  if (body === "relay") return relay(tasks);
  if (form === "chain") return inLanes(tasks, 1, nothing);
  return form === "fan" || form === "mapped" ? inLanes(tasks, slots, nothing) : followGraph(workload);
}

const workflow = DBOS.registerWorkflow(runSteps, { name: "workload" });

DBOS.setConfig({ name: "bench", systemDatabaseUrl: url, systemDatabasePoolSize: slots, logLevel: "error" });
await DBOS.launch();
serve((workload: Workload) => timed(() => inLanes(workload.runs, slots, () => workflow(workload))));
