import { takeTurns } from "../rig/timing.ts";
import { type Bench, fewRounds } from "../scenario.ts";
import { atWork, installWith } from "../workloads/millrace.ts";
import { fanOut } from "../workloads/standard.ts";
import type { Workload } from "../workloads/workload.ts";

/** More than can start, so the rate is checked and holds nothing back. */
const startsASecond = 100_000;

/** Each limit has room for all the worker's slots, so what is lost is the cost of keeping to it. */
export async function limits(bench: Bench): Promise<void> {
  const { slots } = bench.options;
  const fan = fanOut(bench);
  const items: Workload = { ...fan, dagId: "items", form: "mapped" };
  const kinds: [title: string, unlimited: Workload, limit: Partial<Workload>][] = [
    ["Fan-out inside a pool", fan, { taskOptions: { pool: "first" } }],
    ["Fan-out under a per-DAG cap", fan, { dagOptions: { maxActiveTasks: slots } }],
    ["Fan-out inside three pools", fan, { taskOptions: { pools: ["first", "second", "third"] } }],
    ["Fan-out under a pool's rate", fan, { taskOptions: { pool: "rated" } }],
    ["Fan-out under a group's cap", fan, { groupOptions: { maxActiveTasks: slots } }],
    ["Mapped items under a task's cap", items, { taskOptions: { maxActiveTisPerDag: slots } }],
    [
      "Mapped items under a task's rate",
      items,
      { taskOptions: { rateLimit: { starts: startsASecond, per: { seconds: 1 } } } },
    ],
    [
      "Mapped items with one key for all",
      items,
      {
        dagOptions: { params: { customer: "a" } },
        taskOptions: { limitPerKey: { key: "params.customer", max: slots } },
      },
    ],
    ["Mapped items with a key each", items, { taskOptions: { limitPerKey: { key: "item" } } }],
  ];
  const cases = kinds
    .filter(([title]) => bench.wants(title))
    .map(([title, unlimited, limit], index) => ({
      title,
      unlimited,
      limited: { ...unlimited, ...limit, dagId: `limited_${index}` },
    }));
  const site = await installWith(bench, "limits", [fan, items, ...cases.map(({ limited }) => limited)]);
  await site.client.query(
    "select millrace.set_pool(name, $1) from unnest('{first,second,third,rated}'::text[]) name",
    [slots],
  );
  await site.client.query("select millrace.set_pool_rate('rated', $1, '1 second')", [startsASecond]);

  for (const { title, unlimited, limited } of cases) {
    await bench.part(title, async (work) => {
      const [{ samples }, against] = await takeTurns(
        fewRounds(bench),
        atWork(site, limited),
        atWork(site, unlimited, "unlimited"),
      );
      bench.record({ work, unit: "tasks/s", samples, against, target: { times: 0.7 } });
    });
  }
}
