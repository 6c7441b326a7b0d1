import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useInstallation } from "../../../worker/test-support/installation.ts";

const millrace = useInstallation({ scheduler: false, worker: false });
const recount = readFileSync(new URL("recount.sql", import.meta.url), "utf8");

test("the recount finds each kind of count that is wrong, and no other", async () => {
  await millrace.define(
    `dag("d", {}, () => { task("sum", (all) => all)(task("item", (n) => n).map([1, 2])); });`,
  );
  await millrace.trigger("d");
  const session = await millrace.session();
  await session.query("set search_path = millrace_engine; select tend_dags()");
  expect(await millrace.column(recount)).toEqual([]);
  for (const [damage, found] of [
    ["update runs set unfinished = 9", "unfinished tasks are 9, but a recount gives 3"],
    ["update mapped_tasks set unfinished = 1", "are 1, but a recount gives 2"],
    ["update task_instances set direct_pending = 0", "pending upstream tasks"],
    ["delete from ready where map_index = 1", "queued rows"],
    ["update task_instances set state = 'running' where map_index = 1", "running rows"],
    ["update task_instances set state = 'deferred' where map_index = 1", "deferred rows"],
  ]) {
    await session.query(`begin; ${damage}`);
    expect(JSON.stringify((await session.query(recount)).rows)).toContain(found);
    await session.query("rollback");
  }
});
