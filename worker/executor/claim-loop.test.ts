import { expect, test } from "vitest";
import { useInstallation } from "../test-support/installation.ts";
import { useTraces } from "../test-support/traces.ts";

const installation = useInstallation({ scheduler: false });
const traces = useTraces(installation);
const { rows, column } = installation;

test("a claim that the database refuses doesn't fail the result that went with it", async () => {
  await traces.define(
    `dag("unclaimable", {}, () => { task("a", () => gate("a"))().before(task("b", () => 1)()); });`,
  );
  const run = await installation.trigger("unclaimable");
  await installation.reaches(run, { a: "running", b: null });
  await rows("alter table millrace_engine.attempts add constraint refused check (false) not valid");
  traces.open("a");
  await installation.reaches(run, { a: "success", b: "queued" });
  await rows("alter table millrace_engine.attempts drop constraint refused");
  expect(await installation.ended(run)).toBe("success");
  expect(await installation.byTask(run, "try_number")).toEqual({ a: 1, b: 1 });
});

test("tasks with large items are claimed a few at a time", async () => {
  await installation.define(`
    dag("bulky", {}, () => {
      const text = task("text", () => ["x".repeat(12e6)])();
      task("item", ([text, n]) => text.length + n).map(cross(text, [0, 1, 2, 3, 4, 5]));
    });`);
  await installation.run("bulky");
  expect(await column("select value from millrace.xcoms where task_id = 'item' order by map_index")).toEqual(
    [0, 1, 2, 3, 4, 5].map((n) => 12e6 + n),
  );
  const starts = await column(
    "select distinct start_date::text from millrace.task_instances where task_id = 'item'",
  );
  expect(starts.length).toBeGreaterThan(1);
});
