import { mkdir, rm } from "node:fs/promises";
import path from "node:path";
import type pg from "pg";
import type { Bench } from "../scenario.ts";
import { type Place, runProgram, type Service, startService, waitFor } from "./programs.ts";
import { connect, createDatabase, urlOf } from "./server.ts";

const launcher = path.join(import.meta.dirname, "../../launcher/millrace.js");

/** A project with a database of its own, driven through the `millrace` command. */
export interface Installation {
  name: string;
  url: string;
  place: Place;
  dagsFolder: string;
  /** The owner's connection. */
  client: pg.Client;
  /** The first column of the first row, which must be a number. */
  number(query: string, values?: unknown[]): Promise<number>;
  /** Takes what follows `from`. */
  count(rows: string, values?: unknown[]): Promise<number>;
  until<Answer>(
    what: string,
    ask: () => Promise<Answer | undefined | false>,
    pollMs?: number,
  ): Promise<Answer>;
  untilCount(expected: number, rows: string, values?: unknown[], pollMs?: number): Promise<void>;
  cli(...args: string[]): Promise<string>;
  start(...args: string[]): Service;
}

const projectFolder = (bench: Bench, name: string): string =>
  path.join(bench.server.folder, "projects", name);

/** A new installation, whose database ends with the scenario unless it is to last. */
export async function install(bench: Bench, name: string, { lasts = false } = {}): Promise<Installation> {
  await rm(projectFolder(bench, name), { recursive: true, force: true });
  await createDatabase(bench.server, name, lasts ? undefined : bench.cleanUps);
  return reopen(bench, name);
}

/** An installation whose database exists, brought up to this version. */
export async function reopen(bench: Bench, name: string): Promise<Installation> {
  const { server, cleanUps } = bench;
  const cwd = projectFolder(bench, name);
  const dagsFolder = path.join(cwd, "dags");
  const url = urlOf(server, name);
  const inherited = Object.entries(process.env).filter(([key]) => !key.startsWith("MILLRACE_"));
  const place = { cwd, env: { ...Object.fromEntries(inherited), MILLRACE_DATABASE_URL: url } };
  const cli = (...args: string[]): Promise<string> =>
    runProgram(process.execPath, [launcher, ...args], place);
  await mkdir(dagsFolder, { recursive: true });
  await cli("db", "migrate");
  const client = await connect(url, cleanUps);
  const services: Service[] = [];

  async function number(text: string, values: unknown[] = []): Promise<number> {
    const value = (await client.query<[unknown]>({ text, values, rowMode: "array" })).rows[0]?.[0];
    if (value === null || value === undefined) throw new Error(`No number came from: ${text}`);
    return Number(value);
  }
  const count = (rows: string, values?: unknown[]): Promise<number> =>
    number(`select count(*) from ${rows}`, values);

  server.profiled?.add(await number("select oid from pg_database where datname = current_database()"));
  return {
    name,
    url,
    place,
    dagsFolder,
    client,
    number,
    count,
    cli,
    until: (what, ask, pollMs) => waitFor(what, services, ask, pollMs),
    async untilCount(expected, rows, values = [], pollMs) {
      const what = `${expected} of ${rows} ${JSON.stringify(values).slice(0, 100)}`;
      await waitFor(what, services, async () => (await count(rows, values)) === expected, pollMs);
    },
    start(...args) {
      const service = startService(process.execPath, [launcher, ...args], place, cleanUps);
      services.push(service);
      return service;
    },
  };
}

export const startScheduler = (site: Installation): Service => site.start("scheduler");

export async function startWorkers(site: Installation, slots: number, count = 1): Promise<Service[]> {
  const since = await site.number("select coalesce(max(worker_id), 0) from millrace.workers");
  const workers = Array.from({ length: count }, () => site.start("worker", "--slots", String(slots)));
  await site.untilCount(count, "millrace.workers where role = 'worker' and worker_id > $1", [since]);
  return workers;
}

export async function startWebserver(site: Installation): Promise<Service & { origin: string }> {
  const service = site.start("webserver", "--host", "127.0.0.1", "--port", "0");
  const origin = await site.until(
    "the webserver",
    async () => /ready at (http\S+)\s/.exec(service.output())?.[1],
  );
  return { ...service, origin };
}
