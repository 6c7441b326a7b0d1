import { Kysely, PostgresDialect } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { openGate } from "../../../db/client/acting.ts";
import { createPool } from "../../../db/client/connect.ts";
import { useInstallation } from "../../../worker/test-support/installation.ts";
import { createCaller } from "./caller.ts";
import { limits } from "./limits.ts";

const site = useInstallation({ scheduler: false, worker: false });

async function callerFor(username: string) {
  await site.rows("select millrace.create_user($1, roles => '{Viewer}')", [username]);
  const token = await site.value("select millrace.create_token('tests', null, $1)", [username]);
  const pool = createPool(site.url, "test");
  onTestFinished(() => pool.end());
  const gate = await openGate(new Kysely({ dialect: new PostgresDialect({ pool }) }));
  return { pool, caller: createCaller({ pool, gate } as any, { token, door: "graphql" }) };
}

test("all that a request asks at once takes one connection, and a failure holds nothing up", async () => {
  const { pool, caller } = await callerFor("eager");
  const outcomes = await Promise.allSettled([
    caller.act(() => Promise.reject(new Error("the first fails"))),
    ...Array.from({ length: limits.aliases }, (_, index) =>
      index % 5
        ? caller.act((db) => db.selectFrom("millrace.dags").select("dag_id").execute())
        : caller.withPgClient(null, (client) => client.query({ text: "select 1" })),
    ),
  ]);
  expect(outcomes.filter(({ status }) => status === "fulfilled")).toHaveLength(limits.aliases);
  expect(pool.totalCount).toBe(1);
});

test("a subscription's polls neither need nor spend the budget", async () => {
  const { caller } = await callerFor("patient");
  caller.budget.spend(limits.databaseMs);
  expect(await caller.act(async () => "polled")).toBe("polled");
  expect(caller.budget.remainingMs).toBe(0);
});
