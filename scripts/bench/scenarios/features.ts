import { writeFile } from "node:fs/promises";
import path from "node:path";
import { approvalFeatures, openRequests } from "../features/approvals.ts";
import { assetFeatures, declareAssets } from "../features/assets.ts";
import { connectionFeatures, storeConnections } from "../features/connections.ts";
import type { Feature, Input } from "../features/feature.ts";
import { planAhead, planFeatures } from "../features/plan.ts";
import { csvOf, recordFeatures } from "../features/records.ts";
import { runFeatures } from "../features/runs.ts";
import { taskFeatures } from "../features/tasks.ts";
import { type Row, slowestOf } from "../results/row.ts";
import { grouped } from "../results/table.ts";
import { type Doors, openDoors, rowsIn } from "../rig/doors.ts";
import {
  install,
  type Installation,
  startScheduler,
  startWebserver,
  startWorkers,
} from "../rig/installation.ts";
import { resetProfile } from "../rig/profile.ts";
import { assertCount, takeTurns, timed } from "../rig/timing.ts";
import { type Bench, fewRounds } from "../scenario.ts";
import { hourly } from "../workloads/hourly.ts";
import { load, untilEnded } from "../workloads/millrace.ts";

type Call = () => Promise<unknown>;

/** A feature that can't be undone is a function, which gives each call something else to act on. */
const LISTS: ((input: Input) => (Feature | (() => Feature))[])[] = [
  runFeatures,
  taskFeatures,
  recordFeatures,
  approvalFeatures,
  planFeatures,
  assetFeatures,
  connectionFeatures,
];

function callsOf(
  { sql, cli, graphql, rest }: Feature,
  site: Installation,
  doors: Doors,
): Record<string, Call | undefined> {
  const readOutput = (output: string): unknown =>
    cli?.includes("json") ? JSON.parse(output) : output.trimEnd().split("\n");
  return {
    SQL: () => doors.sql(sql),
    CLI: cli && (async () => readOutput(await site.cli(...cli))),
    GraphQL: graphql === undefined ? undefined : () => doors.graphql(graphql),
    REST: rest && (() => doors.rest(...rest)),
  };
}

async function timeCall(site: Installation, { prepare, undo, expect }: Feature, call: Call): Promise<number> {
  if (prepare) await site.client.query(prepare);
  let answer: unknown;
  const ms = await timed(async () => {
    answer = await call();
    if (expect.of && expect.isTimed) await site.untilCount(expect.rows, expect.of, [], 10);
  });
  const found = expect.of ? await site.count(expect.of) : Math.min(rowsIn(answer) ?? 0, expect.rows);
  if (undo) await site.client.query(undo);
  assertCount("rows", found, expect.rows);
  return ms;
}

/** Afterwards no worker runs, so that a change stays as it was made. */
async function prepareInputs(bench: Bench, site: Installation, inputs: Input[]): Promise<void> {
  const workers = await startWorkers(site, bench.options.slots);
  for (const input of inputs) {
    const { dagId, tasks, logDagId, entries, daysFile } = input;
    await writeFile(daysFile, csvOf(input));
    await load(site, [
      hourly,
      { dagId, form: "tree", runs: 16, tasks },
      { dagId: logDagId, form: "fan", runs: 1, tasks: 1, body: "log", width: entries },
    ]);
    await site.client.query(
      "select trigger_dag($1, run_id => 'done'), trigger_dag($1, run_id => 'live'), trigger_dag($2, run_id => 'done')",
      [dagId, logDagId],
    );
    for (const id of [dagId, logDagId]) await untilEnded(site, id);
    await openRequests(site, input);
  }
  await Promise.all(workers.map((worker) => worker.stop()));
  for (const { dagId } of inputs)
    await site.client.query("select count(*) from clear_tasks($1, 'live')", [dagId]);
}

/** Each feature through each door, on a small input and a large one. */
export async function features(bench: Bench): Promise<void> {
  const site = await install(bench, "features");
  const inputOf = (dagId: string, tasks: number, entries: number): Input => ({
    dagId,
    tasks,
    entries,
    logDagId: `${dagId}_log`,
    daysFile: path.join(site.place.cwd, `${dagId}.csv`),
  });
  const inputs = [inputOf("small", 10, 10), inputOf("large", bench.sized(5000, 20), bench.sized(10_000, 20))];
  startScheduler(site);
  const doors = await openDoors(bench, site, (await startWebserver(site)).origin);
  await Promise.all([
    site.client.query("set search_path = millrace"),
    doors.sql("set search_path = millrace"),
  ]);
  await prepareInputs(bench, site, inputs);
  await resetProfile(bench.server);

  for (const input of inputs) {
    // Only now, or the large input's assets and connections would be in the small one's lists.
    for (const prepare of [planAhead, declareAssets, storeConnections]) await prepare(site, input);
    const byDoor = new Map<string, Row[]>();
    for (const entry of LISTS.flatMap((list) => list(input))) {
      const next = typeof entry === "function" ? entry : () => entry;
      const feature = next();
      for (const [door, call] of Object.entries(callsOf(feature, site, doors))) {
        if (!call) continue;
        await bench.part(`${door}, ${input.dagId}: ${feature.name}`, async (work) => {
          const [{ samples }] = await takeTurns(fewRounds(bench), {
            name: door,
            measure() {
              const turn = next();
              return timeCall(site, turn, callsOf(turn, site, doors)[door]!);
            },
            // A command starts afresh each time, so there is nothing to warm up.
            startsCold: door === "CLI",
          });
          const row = { work, unit: "ms", samples, isDetail: true };
          byDoor.set(door, [...(byDoor.get(door) ?? []), row]);
          bench.record(row);
        });
      }
    }
    for (const rows of byDoor.values())
      bench.record(
        slowestOf(
          rows,
          `${rows.length} features on ${grouped(input.tasks)} tasks or ${grouped(input.entries)} entries`,
        ),
      );
  }
}
