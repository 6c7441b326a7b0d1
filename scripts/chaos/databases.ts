import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { handOver, serverAccount } from "../../db/client/cluster/account.ts";
import { createCluster, DATABASE_NAME } from "../../db/client/cluster/create.ts";
import { type ClusterPaths, clusterPaths, readIfPresent } from "../../db/client/cluster/home.ts";
import { findPostgresBinaries, type PostgresBinaries } from "../../db/client/cluster/index.ts";
import { signalProcess } from "../../db/client/cluster/processes.ts";
import { findServer, isAlive, LOOPBACK, type Server, startServer } from "../../db/client/cluster/server.ts";
import { type Proxy, startProxy } from "./proxy.ts";
import { waitUntil } from "./waiting.ts";

const settings = {
  // No commit is confirmed before the standby has it, not even while a new standby is being made.
  synchronous_standby_names: "standby",
  wal_keep_size: "128MB",
  max_wal_size: "256MB",
  wal_retrieve_retry_interval: "100ms",
  shared_buffers: "64MB",
  // Only processes crash here, and the kernel keeps what they wrote.
  fsync: "off",
  log_line_prefix: "%m [%p] %a ",
};

export function clustersIn(folder: string): [ClusterPaths, ClusterPaths] {
  return [clusterPaths(path.join(folder, "database-a")), clusterPaths(path.join(folder, "database-b"))];
}

/** SIGINT is a fast shutdown, SIGQUIT leaves the log to be replayed, and SIGKILL is a crash of the postmaster. */
export async function endServer(paths: ClusterPaths, signal: NodeJS.Signals): Promise<void> {
  const server = findServer(paths);
  if (!server) return;
  signalProcess(server.pid, signal);
  await waitUntil("PostgreSQL has ended", () => !isAlive(server));
}

/** A primary and its synchronous standby, and proxies that lead to whichever is the primary. */
export class Databases {
  /** What the standby reads the primary through. */
  #replication: Proxy | undefined;
  #primary: ClusterPaths;
  #standby: ClusterPaths;
  #binaries!: PostgresBinaries;
  #password = "";
  #port = 0;
  readonly #proxies: Proxy[] = [];

  constructor(folder: string) {
    [this.#primary, this.#standby] = clustersIn(folder);
  }

  /** Of the primary as it is now, with no proxy. */
  get url(): string {
    return this.#urlAt(this.#port);
  }

  async start(): Promise<void> {
    this.#binaries = await findPostgresBinaries();
    for (const { folder } of [this.#primary, this.#standby]) mkdirSync(folder, { recursive: true });
    await createCluster(this.#primary, this.#binaries, serverAccount(), false);
    this.#password = readIfPresent(this.#primary.password) ?? "";
    this.#leadTo((await this.#startServer(this.#primary)).port);
    this.#replication = await this.newProxy();
    await this.#makeStandby();
  }

  async newProxy(): Promise<Proxy> {
    const proxy = await startProxy(this.url);
    this.#proxies.push(proxy);
    return proxy;
  }

  async restart(signal: NodeJS.Signals, whileDown: () => Promise<void>): Promise<void> {
    await endServer(this.#primary, signal);
    this.#leadTo(undefined);
    await whileDown();
    this.#leadTo((await this.#startServer(this.#primary)).port);
    await this.#awaitStandby();
  }

  /** The standby is cut off first, so the primary dies with commits that it never confirmed. Its data is thrown away. */
  async failOver(whileCutOff: () => Promise<void>): Promise<void> {
    this.#replication?.goDown();
    await whileCutOff();
    await endServer(this.#primary, "SIGQUIT");
    this.#leadTo(undefined);
    [this.#primary, this.#standby] = [this.#standby, this.#primary];
    const { port } = findServer(this.#primary) as Server;
    await this.#query(port, "select pg_promote()");
    this.#leadTo(port);
    this.#replication?.comeBack();
    await this.#makeStandby();
  }

  #urlAt(port: number): string {
    return `postgres://${DATABASE_NAME}:${this.#password}@${LOOPBACK}:${port}/${DATABASE_NAME}?sslmode=disable`;
  }

  #leadTo(port: number | undefined): void {
    this.#port = port ?? this.#port;
    for (const proxy of this.#proxies) proxy.pointAt(port);
  }

  #startServer(paths: ClusterPaths): Promise<Server> {
    const port = this.#replication ? new URL(this.#replication.url).port : "";
    const login = `user=${DATABASE_NAME} password=${this.#password} application_name=standby`;
    return startServer(paths, this.#binaries, serverAccount(), {
      ...settings,
      ...(paths === this.#standby && { primary_conninfo: `host=${LOOPBACK} port=${port} ${login}` }),
    });
  }

  async #makeStandby(): Promise<void> {
    const { data } = this.#standby;
    await rm(data, { recursive: true, force: true });
    const flags = ["--checkpoint=fast", "--no-sync", "--no-manifest", "--write-recovery-conf"];
    const program = path.join(this.#binaries.folder, "pg_basebackup");
    await promisify(execFile)(program, [`--dbname=${this.url}`, `--pgdata=${data}`, ...flags]);
    handOver(data, serverAccount());
    await this.#startServer(this.#standby);
    await this.#awaitStandby();
  }

  #awaitStandby(): Promise<void> {
    const inStep = "select from pg_stat_replication where sync_state = 'sync' and state = 'streaming'";
    return waitUntil("the standby is in step", async () => (await this.#query(this.#port, inStep)) > 0);
  }

  async #query(port: number, text: string): Promise<number> {
    const client = new pg.Client(this.#urlAt(port));
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows.length;
  }
}
