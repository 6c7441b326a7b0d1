import { Socket } from "node:net";
import pg from "pg";
import { expect, test } from "vitest";
import { eventually, useDatabase } from "../test-support/database.ts";
import { startProxy } from "../test-support/proxy.ts";
import { connectionOptions } from "./connection-options.ts";
import { cutWhenSilent } from "./silence.ts";

const database = useDatabase();

async function watchedPool(onTestFinished) {
  const proxy = await startProxy(database.url);
  const config = { ...connectionOptions(proxy.url, "watched"), max: 1 };
  const pool = new pg.Pool(config).on("error", () => undefined);
  const asks = { count: 0 };
  cutWhenSilent(
    pool,
    { ...config, application_name: "millrace asker", stream: () => (asks.count++, new Socket()) },
    20,
  );
  onTestFinished(proxy.close);
  await pool.query("select");
  return { proxy, pool, asks };
}

test("a query on a silent connection fails, and the next one works", async ({ onTestFinished }) => {
  const { proxy, pool } = await watchedPool(onTestFinished);
  proxy.silence();
  await expect(pool.query("select")).rejects.toThrow("Connection terminated");
  await pool.query("select");
  await pool.end();
});

test("a slow statement is left alone, until its reply fails to come", async ({ onTestFinished }) => {
  const { proxy, pool, asks } = await watchedPool(onTestFinished);
  const holder = await database.session();
  for (const isLost of [false, true]) {
    await holder.query("begin; select pg_advisory_xact_lock(1)");
    const outcome = pool.query("select pg_advisory_xact_lock(1)").then(() => "answered", String);
    asks.count = 0;
    await eventually(() => expect(asks.count).toBeGreaterThan(3));
    if (isLost) proxy.silence("watched");
    await holder.query("commit");
    expect(await outcome).toMatch(isLost ? "Connection terminated" : "answered");
  }
  await pool.end();
});

test("a connection whose goodbye gets no answer is closed", async ({ onTestFinished }) => {
  const { proxy, pool } = await watchedPool(onTestFinished);
  const client = await pool.connect();
  proxy.silence();
  client.release();
  await pool.end();
  await eventually(() => expect(client.connection.stream.destroyed).toBe(true));
});
