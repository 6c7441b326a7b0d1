import { EventEmitter, once } from "node:events";
import { Logger, run } from "graphile-worker";
import { expect, test } from "vitest";
import { createPool } from "../../db/client/connect.ts";
import { jobSchema } from "../../db/client/migrator/migrate.ts";
import { useDatabase } from "../../db/test-support/database.ts";
import { startProxy } from "../../db/test-support/proxy.ts";
import { shieldJobPool } from "./job-pool.ts";

const database = useDatabase();

// An unhandled rejection, which would end a scheduler, fails the test run.
test("a listener that breaks while it starts and the runner stops is released once", async () => {
  const proxy = await startProxy(database.url);
  const pgPool = createPool(proxy.url, "jobs");
  shieldJobPool(pgPool, () => undefined);
  const events = new EventEmitter();
  events.on("pool:listen:success", () => proxy.stall("replies"));
  let releases = 0;
  events.on("pool:listen:release", () => (releases++, proxy.goDown()));
  const listening = once(events, "pool:listen:success");
  const runner = await run({
    pgPool,
    events,
    taskList: { job() {} },
    parsedCronItems: [],
    noHandleSignals: true,
    logger: new Logger(() => () => undefined),
    preset: { worker: { schema: jobSchema } },
  });
  await listening;
  await runner.stop().catch(() => undefined);
  await pgPool.end();
  proxy.close();
  expect(releases).toBe(2);
});
