// Times Millrace and its peers on one new PostgreSQL server, taking turns. See docs/performance.md.
import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, cpus, tmpdir } from "node:os";
import path from "node:path";
import { Command, Option } from "commander";
import pg from "pg";
import { startLocalCluster } from "../../db/client/cluster/index.ts";
import type { Contender } from "./contender.ts";
import { deferredTasks, type ShapeName, shapes } from "./dags/shapes.ts";
import { startMillrace } from "./millrace.ts";
import { startDbos } from "./peers/dbos.ts";
import { markdownTable, type Timings } from "./report.ts";

const names = Object.keys(shapes) as ShapeName[];
const options = new Command("npm run bench --")
  .addOption(new Option("--only <work...>", "what to time").choices(names).default(names, "all"))
  .option("--rounds <n>", "timed rounds, after one that warms up", Number, 5)
  .option("--slots <n>", "tasks at a time, for Millrace", Number, 128)
  .option("--dbos-slots <n>", "steps at a time, and connections, for DBOS", Number, 32)
  .option("--deferred", `time it all again while ${deferredTasks.toLocaleString("en")} tasks are deferred`)
  .option("--console", "time the console's largest pages in Chromium instead")
  .parse()
  .opts<{
    only: ShapeName[];
    rounds: number;
    slots: number;
    dbosSlots: number;
    deferred?: boolean;
    console?: boolean;
  }>();

async function createDatabase(server: pg.Client, serverUrl: string, name: string): Promise<string> {
  await server.query(`create database ${name}`);
  return Object.assign(new URL(serverUrl), { pathname: name }).href;
}

async function compare(millrace: Contender, dbos: Contender): Promise<Timings> {
  const timings: Timings = new Map();
  for (const name of options.only) {
    const times = { millrace: [] as number[], dbos: [] as number[] };
    for (let round = 0; round <= options.rounds; round++) {
      times.millrace.push(await millrace.time(name));
      times.dbos.push(await dbos.time(name));
    }
    timings.set(name, { millrace: times.millrace.slice(1), dbos: times.dbos.slice(1) });
  }
  return timings;
}

const cleanUps: (() => Promise<void>)[] = [];
try {
  const folder = await mkdtemp(path.join(tmpdir(), "millrace-bench-"));
  cleanUps.push(() => rm(folder, { recursive: true }));
  const cluster = await startLocalCluster(folder);
  cleanUps.push(() => cluster.stop());
  const server = new pg.Client(cluster.url);
  await server.connect();
  cleanUps.push(() => server.end());

  const { rows } = await server.query<{ server_version: string }>("show server_version");
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`);
  console.log(`PostgreSQL ${rows[0]?.server_version}. Medians of ${options.rounds}, with the range.\n`);
  if (options.console) {
    const { benchConsole } = await import("./console/index.ts");
    console.log(await benchConsole({ url: cluster.url, client: server, folder, cleanUps }, options.rounds));
  } else {
    const millrace = await startMillrace(cluster.url, folder, options.slots);
    cleanUps.push(() => millrace.stop());
    const dbos = await startDbos(await createDatabase(server, cluster.url, "dbos"), options.dbosSlots);
    cleanUps.push(() => dbos.stop());
    console.log(markdownTable(await compare(millrace, dbos)));
    if (options.deferred) {
      await millrace.deferTasks();
      console.log(`\nWith ${deferredTasks.toLocaleString("en")} tasks deferred:\n`);
      console.log(markdownTable(await compare(millrace, dbos)));
    }
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
