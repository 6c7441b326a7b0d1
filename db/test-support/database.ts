import { randomBytes } from "node:crypto";
import pg from "pg";
import { afterAll, beforeAll, inject, vi } from "vitest";
import { connect, createPool, type Db } from "../client/connect.ts";
import { createDatabase, runOnce } from "./server.ts";

/** Retries `check` until it stops throwing. */
export function eventually<T>(check: () => T | Promise<T>, timeout = 40_000) {
  return vi.waitFor(check, { timeout, interval: 20 });
}

export class TestDatabase {
  url!: string;
  db!: Db;
  pool!: pg.Pool;
  readonly #name = `test_${randomBytes(6).toString("hex")}`;
  readonly #sessions: pg.Client[] = [];

  async open(template = "migrated") {
    this.url = await createDatabase(inject("serverUrl"), this.#name, template);
    this.db = connect(this.url, "test");
    this.pool = createPool(this.url, "test");
    return this;
  }

  async close() {
    await Promise.all([
      this.db.destroy(),
      this.pool.end(),
      ...this.#sessions.map((session) => session.end()),
    ]);
    await runOnce(inject("serverUrl"), `drop database ${this.#name} with (force)`);
  }

  rows = async (text: string, values?: unknown[]) => (await this.pool.query(text, values)).rows;

  /** The first column of every row. */
  column = async (text: string, values?: unknown[]) =>
    (await this.pool.query({ text, values, rowMode: "array" })).rows.map((row) => row[0]);

  value = async (text: string, values?: unknown[]) => (await this.column(text, values))[0];

  /** A connection of its own, for holding a transaction open. */
  async session(url = this.url) {
    const client = new pg.Client(url);
    client.on("error", () => undefined);
    this.#sessions.push(client);
    await client.connect();
    return client;
  }

  /** Creates a PostgreSQL login with no privileges, and returns its name and URL. */
  async createLogin() {
    const name = `login_${randomBytes(6).toString("hex")}`;
    await this.pool.query(`create role ${name} login password '${new URL(this.url).password}'`);
    return { name, url: Object.assign(new URL(this.url), { username: name }).href };
  }

  /** Sets the engine's clock, which runs on from there, and brings timed jobs along. */
  async setClock(time: string) {
    const [{ offset, jump }] = await this.rows(
      `select extract(epoch from $1::timestamptz - clock_timestamp()) as offset,
              extract(epoch from $1::timestamptz - millrace_engine.current_moment()) as jump`,
      [time],
    );
    await this.pool.query(`
      create or replace function millrace_engine.current_moment() returns timestamptz language sql volatile
        as $$ select clock_timestamp() + make_interval(secs => ${offset}) $$;
      select millrace_jobs.reschedule_jobs(array[id], run_at => run_at - make_interval(secs => ${jump}))
      from millrace_jobs.jobs`);
  }

  async advanceClock(interval: string) {
    await this.setClock(await this.value("select (millrace_engine.current_moment() + $1)::text", [interval]));
  }
}

/** A migrated database for this file, or for this `describe`. Its members work once the tests run. */
export function useDatabase() {
  const database = new TestDatabase();
  beforeAll(() => database.open().then(() => undefined));
  afterAll(() => database.close());
  return database;
}
