import { createRequire } from "node:module";
import { type ShapeName, shapes } from "../dags/shapes.ts";

/** The part of DBOS that is used here. It isn't installed when the project is type-checked. */
interface Dbos {
  setConfig(config: object): void;
  launch(): Promise<void>;
  registerWorkflow<Workflow>(workflow: Workflow, config: { name: string }): Workflow;
  runStep(step: () => Promise<void>, config: { name: string }): Promise<void>;
}

const { DBOS } = createRequire(import.meta.url)("@dbos-inc/dbos-sdk") as { DBOS: Dbos };
const [url, slots] = [process.argv[2], Number(process.argv[3])];

const step = (): Promise<void> => DBOS.runStep(async () => undefined, { name: "nothing" });

/** Does `count` jobs, `width` at a time. */
async function inLanes(count: number, width: number, job: () => Promise<void>): Promise<void> {
  let started = 0;
  const lane = async (): Promise<void> => {
    while (started++ < count) await job();
  };
  await Promise.all(Array.from({ length: width }, lane));
}

const workflow = DBOS.registerWorkflow((steps: number, width: number) => inLanes(steps, width, step), {
  name: "no_ops",
});

async function time(name: ShapeName): Promise<void> {
  const { form, runs, tasks } = shapes[name];
  const start = performance.now();
  await inLanes(runs, slots, () => workflow(tasks, form === "chain" ? 1 : slots));
  process.send?.(performance.now() - start);
}

DBOS.setConfig({ name: "bench", systemDatabaseUrl: url, systemDatabasePoolSize: slots, logLevel: "error" });
await DBOS.launch();
process.on("message", (name: ShapeName) => void time(name));
process.on("disconnect", () => process.exit());
process.send?.(0);
