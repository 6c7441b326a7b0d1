import { mkdtemp, readFile, rm } from "node:fs/promises";
import { availableParallelism, cpus, tmpdir, totalmem } from "node:os";
import path from "node:path";
import pg from "pg";
import { clusterPaths } from "../../../db/client/cluster/home.ts";
import { startLocalCluster } from "../../../db/client/cluster/index.ts";
import type { Options } from "../options.ts";
import type { CleanUps } from "./clean-ups.ts";

/** The one PostgreSQL server that Millrace and its peers share, with the settings of Millrace's local cluster. */
export interface Server {
  url: string;
  client: pg.Client;
  folder: string;
  pid: number;
  description: string;
  /** Run when the whole benchmark ends. */
  cleanUps: CleanUps;
  /** The ids of Millrace's databases. Absent without `--profile`. */
  profiled?: Set<number>;
}

const profiling = {
  shared_preload_libraries: "pg_stat_statements",
  "pg_stat_statements.track": "all",
  "pg_stat_statements.max": "20000",
  // They would show the passwords of the benchmark's logins.
  "pg_stat_statements.track_utility": "off",
};

export async function startServer({ keep, profile }: Options, cleanUps: CleanUps): Promise<Server> {
  const folder = keep ?? (await mkdtemp(path.join(tmpdir(), "millrace-bench-")));
  if (!keep) cleanUps.push(() => rm(folder, { recursive: true }));
  const cluster = await startLocalCluster(folder, { serverSettings: profile ? profiling : {} });
  cleanUps.push(() => cluster.stop());
  const client = await connect(cluster.url, cleanUps);
  if (profile) await client.query("create extension if not exists pg_stat_statements");

  const { rows } = await client.query<{ server_version: string }>("show server_version");
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  return {
    url: cluster.url,
    client,
    folder,
    pid: parseInt(await readFile(path.join(clusterPaths(folder).data, "postmaster.pid"), "utf8")),
    description: `${hardware}, Node ${process.versions.node}, PostgreSQL ${rows[0]?.server_version}.`,
    cleanUps,
    profiled: profile ? new Set() : undefined,
  };
}

export async function connect(url: string, cleanUps: CleanUps): Promise<pg.Client> {
  const client = new pg.Client(url);
  // A lost connection fails the next query, and with it only that scenario.
  client.on("error", () => undefined);
  await client.connect();
  cleanUps.push(() => client.end());
  return client;
}

export function urlOf(server: Server, database: string): string {
  return Object.assign(new URL(server.url), { pathname: database }).href;
}

async function dropDatabase(server: Server, name: string): Promise<void> {
  await server.client.query(`drop database if exists ${name} with (force)`);
}

/** An empty database, which goes with the clean-ups so that autovacuum doesn't work on it during later timings. */
export async function createDatabase(server: Server, name: string, cleanUps?: CleanUps): Promise<string> {
  await dropDatabase(server, name);
  await server.client.query(`create database ${name}`);
  cleanUps?.push(() => dropDatabase(server, name));
  return urlOf(server, name);
}
