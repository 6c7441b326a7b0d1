import { expect, test } from "vitest";
import { startBench } from "./test-support/bench.ts";

const dags = 100;

test("DAGs that are due together don't read each other's runs", async () => {
  const bench = await startBench("2025-01-04T12:00Z");
  for (let index = 0; index < dags; index++) await bench.publish(`daily_${index}`, { schedule: "@daily" });
  await bench.settle();
  await bench.scheduler.stop();
  await bench.database.setClock("2025-01-05T00:00Z");

  const session = await bench.database.session();
  await session.query("begin");
  await session.query("select millrace_engine.fire_plans()");
  const { rows } = await session.query(
    `select n_tup_ins::integer as made, (seq_tup_read + idx_tup_fetch)::integer as read
     from pg_stat_xact_user_tables where relid = 'millrace_engine.runs'::regclass`,
  );
  await session.query("commit");
  expect(rows[0].made).toBe(dags);
  expect(rows[0].read).toBeLessThan(5 * dags);
});
