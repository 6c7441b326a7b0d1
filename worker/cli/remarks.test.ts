// What the command line says when it is about to do something other than what a newcomer expects.
import { beforeAll, expect, test } from "vitest";
import { useInstallation } from "../test-support/installation.ts";
import { millraceIn } from "./test-support/millrace.ts";

const site = useInstallation({ worker: false });
const { run, ok, fails } = millraceIn(site);
const remarks = async (line: string) => (await run(line)).stderr;

const edited = (command: string) =>
  `import { bash, dag } from "millrace"; dag("edited", {}, () => { bash("a", { command: "${command}" }); });`;

beforeAll(() =>
  site.define(`
    const daily = (schedule) => ({ schedule, startDate: "2021-01-01", timezone: "Asia/Tokyo" });
    dag("morning", daily("0 6 * * *"), () => { empty("a"); });
    dag("midnight", daily("@daily"), () => { empty("a"); });
  `),
);

test.concurrent(
  "a backfill says when its last day is left out, and fails if that leaves nothing",
  async () => {
    const create = (dagId: string, toDate: string) =>
      `backfill create --dag-id ${dagId} --from-date 2021-01-01 --to-date '${toDate}'`;
    const [short, whole, midnight, empty] = await Promise.all([
      remarks(`${create("morning", "2021-01-03")} --dry-run`),
      remarks(`${create("morning", "2021-01-03 23:59")} --dry-run`),
      remarks(`${create("midnight", "2021-01-03")} --dry-run`),
      fails(create("morning", "2021-01-01")),
    ]);
    expect(short).toMatch(/--to-date '2021-01-03 23:59'.*start 2 runs/s);
    expect([whole, midnight]).toEqual(Array(2).fill("This was a dry run. It would start 3 runs.\n"));
    expect(empty).toContain("No interval");
    expect(await ok("backfill list")).toContain("No interval");
  },
);

test.concurrent("a day given for a run leads to that day's runs, in the DAG's zone", async () => {
  await site.rows(
    `select millrace.trigger_dag('morning', run_id => 'day_' || day, logical_date => format('2022-05-0%s 06:00+09', day)::timestamptz)
     from generate_series(1, 3) day`,
  );
  expect(await fails("tasks logs morning a 2022/5/2")).toMatch(/it has: day_2\n$/);
});

test.concurrent("a grant for a DAG that doesn't exist says so", async () => {
  await site.rows("select millrace.create_role('team')");
  expect(await remarks("roles add-perms team -a read_dags -r DAG:morning DAG:mourning")).toBe(
    "There is no DAG 'mourning' yet. The grant holds once there is.\n",
  );
});

test("a clear and a trigger say when they won't run the code that was saved last", async () => {
  const save = (text: string) => (site.write("edited.ts", text), site.load());
  await save(edited("false"));
  await site.rows("select millrace.cancel_run('edited', millrace.trigger_dag('edited'))");
  const clear = "tasks clear edited --dry-run";
  expect(await remarks(clear)).not.toContain("--run-on-latest-version");
  await save(edited("true"));
  expect(await remarks(clear)).toContain("has changed since 1 run began");
  await save(`${edited("true")} throw new Error("half saved");`);
  expect(await remarks("dags trigger edited")).toMatch(/older version.*half saved/);
});
