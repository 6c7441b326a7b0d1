import { expect, test } from "vitest";
import { useInstallation } from "../test-support/installation.ts";

const millrace = useInstallation({ scheduler: false });
const length = 500;

test("an operation reads rows in proportion to its run, even on plans made while the tables were small", async () => {
  const line = (id, size) =>
    millrace.define(
      `dag("${id}", {}, () => chain(...Array.from({ length: ${size} }, (_, n) => empty("t" + n))));`,
    );
  const session = await millrace.session();

  async function rowsReadBy({ dagId, runId }) {
    const count =
      "select sum(seq_tup_read + coalesce(idx_tup_fetch, 0))::integer as read from pg_stat_xact_user_tables";
    await session.query("begin");
    const before = (await session.query(count)).rows[0].read;
    await session.query("select millrace.mark_task($1, $2, 't0', 'failed', downstream => true)", [
      dagId,
      runId,
    ]);
    await session.query("select millrace.clear_tasks($1, $2, '{t0}')", [dagId, runId]);
    await session.query("select millrace.cancel_run($1, $2)", [dagId, runId]);
    const after = (await session.query(count)).rows[0].read;
    await session.query("commit");
    return after - before;
  }

  await line("short", 2);
  const short = await millrace.run("short");
  await millrace.rows("analyze");
  for (let warming = 0; warming < 8; warming++) await rowsReadBy(short);
  await line("long", length);
  const read = await rowsReadBy(await millrace.run("long"));
  expect(read).toBeGreaterThan(length);
  expect(read).toBeLessThan(200 * length);
});
