import { Logger, run } from "graphile-worker";
import pg from "pg";
import { assertCount, timed } from "../rig/timing.ts";
import { serve } from "./child.ts";

const connectionString = process.argv[2];
let ran = 0;
let onRun = (): void => undefined;

// The batching that its manual gives for the most jobs a second.
const batching = {
  concurrentJobs: 24,
  maxPoolSize: 25,
  localQueue: { size: 500 },
  completeJobBatchDelay: 0,
  failJobBatchDelay: 0,
};
await run({
  logger: new Logger(() => () => undefined),
  preset: { worker: { connectionString, ...batching } },
  taskList: {
    nothing() {
      ran++;
      onRun();
    },
  },
});
const client = new pg.Client(connectionString);
await client.connect();

serve(async ({ jobs }: { jobs: number }) => {
  // Its queue has no upkeep of its own, and dead rows would slow later rounds.
  await client.query("vacuum graphile_worker._private_jobs");
  ran = 0;
  const allRan = new Promise<void>((resolve) => (onRun = () => void (ran === jobs && resolve())));
  const ms = await timed(async () => {
    await client.query(
      `select count(*) from graphile_worker.add_jobs(array(
         select json_populate_record(null::graphile_worker.job_spec, '{"identifier": "nothing"}') from generate_series(1, $1)))`,
      [jobs],
    );
    await allRan;
    while ((await client.query("select from graphile_worker.jobs limit 1")).rowCount);
  });
  assertCount("jobs of graphile-worker", ran, jobs);
  return (jobs * 1000) / ms;
});
