import { beforeAll, expect, test } from "vitest";
import { useInstallation } from "../test-support/installation.ts";
import { millraceIn } from "./test-support/millrace.ts";

const installation = useInstallation({ worker: false });
const millrace = millraceIn(installation);

beforeAll(() => installation.define(`dag("quick", {}, () => { empty("only"); });`));

test("a worker is checked, listed and drained, and exits with 0", async () => {
  const worker = millrace.start("worker");
  await worker.prints("Worker started");
  const [health, found, listed, elsewhere, several] = await Promise.all([
    millrace.ok("health"),
    millrace.ok("jobs check --job-type SchedulerJob --local"),
    millrace.json("workers list"),
    millrace.fails("jobs check --hostname elsewhere"),
    millrace.fails("jobs check --limit 0"),
  ]);
  expect([health, found]).toEqual(["All is well.\n", "Found one alive job.\n"]);
  expect(elsewhere).toContain("No alive jobs found.");
  expect(several).toContain("Found 2 alive jobs. Expected only one.");

  const { worker_id } = listed.find((row: any) => row.role === "worker");
  expect(await millrace.ok(`workers drain ${worker_id} --wait`)).toContain("has ended");
  expect((await worker.ended).code).toBe(0);
  const [after, again] = await Promise.all([
    millrace.run("health -o json"),
    millrace.fails(`workers drain ${worker_id}`),
  ]);
  expect([after.code, JSON.parse(after.stdout)]).toMatchObject([1, [{ problem: "no_worker" }]]);
  expect(again).toContain("has ended already");
});

test("db clean asks first, and deletes batch by batch", async () => {
  await installation.rows(
    "select millrace.cancel_run('quick', millrace.trigger_dag('quick')) from generate_series(1, 5)",
  );
  const clean = "db clean --clean-before-timestamp '2100-01-01 00:00:00+01:00' -t dag_run,xcom";
  const [counted, declined, partOnly, badDate] = await Promise.all([
    millrace.json(`${clean} --dry-run`),
    millrace.fails(clean, 1, { input: "n\n" }),
    millrace.fails("db clean --clean-before-timestamp 2100-01-01 -t xcom -y", 2),
    millrace.fails("db clean --clean-before-timestamp 01/02/2100 -y"),
  ]);
  expect(counted).toEqual([{ kind: "runs", to_delete: 5 }]);
  expect(declined).toContain("Nothing was changed");
  expect(partOnly).toContain("Add dag_run");
  expect(badDate).toContain("year first");
  expect(await millrace.json(`${clean} --batch-size 2 --skip-archive -y`)).toEqual([
    { kind: "runs", deleted: 5 },
  ]);
  expect(await installation.rows("select from millrace.dag_runs")).toEqual([]);
});
