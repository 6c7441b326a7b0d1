// For more cases, set MILLRACE_TEST_SEEDS to a count, or to a range such as 100-400.
import { beforeAll, expect, test } from "vitest";
import { type Run, useInstallation } from "../test-support/installation.ts";
import { descendants, type Meddling, objections } from "./test-support/model.ts";
import { codeOf, POOLS, randomDag, randomness, type RandomTask } from "./test-support/random-dag.ts";
import { operate } from "./test-support/steps.ts";

const [end, first = 0] = (process.env.MILLRACE_TEST_SEEDS ?? "20").split("-").map(Number).reverse();
const seeds = Array.from({ length: end - first }, (_, n) => first + n);
const millrace = useInstallation({ worker: false });

beforeAll(async () => {
  await millrace.rows("select millrace.set_pool(key, value::integer) from json_each_text($1)", [POOLS]);
  await millrace.define(codeOf(Object.fromEntries(seeds.map((seed) => [`random${seed}`, randomDag(seed)]))));
  await Promise.all([1, 2, 3].map(() => millrace.startWorker({ slots: 2 })));
});

/** The recount is rolled back, so that it heals nothing. */
async function expectTrueCounters({ dagId, runId }: Run) {
  const session = await millrace.pool.connect();
  try {
    await session.query("begin; set local search_path = millrace_engine");
    const { rows } = await session.query("select key, seize_run(key) from run_key_of($1, $2) key", [
      dagId,
      runId,
    ]);
    const ask = async (text: string) => (await session.query(text, [rows[0].key])).rows;
    const counters = `
      select task_key, map_index, direct_pending, required_pending, upstream_states from task_instances
      where run_key = $1 and state = 'none'
      union all select task_key, null, unfinished, null, states from mapped_tasks where run_key = $1
      union all select null, null, unfinished, null, null from runs where run_key = $1
      order by 1, 2`;
    const kept = await ask(counters);
    await ask("select recount($1)");
    expect(kept).toEqual(await ask(counters));
  } finally {
    await session.query("rollback");
    session.release();
  }
}

async function meddle(
  run: Run,
  tasks: RandomTask[],
  random: ReturnType<typeof randomness>,
  meddling: Meddling,
) {
  const { id, scope } = random.pick(tasks);
  const items = scope && random.chance(50) ? `'{${random.below(2)}}'` : "null";
  const mark = random.chance(40) && random.pick(["success", "failed", "skipped"]);
  const onlyFailed = random.chance(20);
  const reach = `map_indexes => ${items}, downstream => ${random.chance(mark ? 15 : 65)}, upstream => ${random.chance(15)}`;
  const touched = await (
    mark
      ? operate(millrace, run, "mark_task", `'${id}', '${mark}', ${reach}`)
      : operate(millrace, run, "clear_tasks", `'{${id}}', ${reach}, only_failed => ${onlyFailed}`)
  ).catch((error) => (error.message.includes("has no item") ? [] : Promise.reject(error)));

  const ids = touched.map((row) => row.task_id);
  for (const later of descendants(tasks, ids)) meddling.outdated.add(later);
  for (const one of ids) {
    if (mark) meddling.marks.set(one, new Set([mark, ...(meddling.marks.get(one) ?? [])]));
    else if (items === "null" && !onlyFailed) {
      meddling.marks.delete(one);
      meddling.outdated.delete(one);
    }
  }
}

test.concurrent.for(seeds)("random DAG %i agrees with the model, through clears and marks", async (seed) => {
  const tasks = randomDag(seed);
  const random = randomness(-1 - seed);
  const run = await millrace.trigger(`random${seed}`);

  async function expectExplained(meddling?: Meddling) {
    await expectTrueCounters(run);
    const state = await millrace.ended(run);
    await expectTrueCounters(run);
    const rows = await millrace.rows(
      `select task_id, map_index, state, value as result
       from millrace.task_instances left join millrace.xcoms using (dag_id, run_id, task_id, map_index)
       where dag_id = $1 order by 1, 2`,
      [run.dagId],
    );
    expect(objections(tasks, rows, state, meddling), JSON.stringify({ tasks, rows })).toEqual([]);
  }

  await expectExplained();

  const meddling: Meddling = { marks: new Map(), outdated: new Set() };
  if (random.chance(50)) await operate(millrace, run, "clear_tasks");
  for (let round = 0; round < 6; round++) {
    await meddle(run, tasks, random, meddling);
    for (let looks = random.below(3); looks >= 0; looks--) await expectTrueCounters(run);
    if (random.chance(25)) await expectExplained(meddling);
  }
  if (random.chance(25)) {
    await operate(millrace, run, "mark_run", "'failed'");
    expect(await millrace.ended(run)).toBe("failed");
  } else await expectExplained(meddling);

  await operate(millrace, run, "clear_tasks");
  await expectExplained();
});

test("no pool was ever over its size", async () => {
  const peaks = await millrace.rows(
    `select pool, max(held)::integer as peak from (
       select pool, sum(change) over (partition by pool order by moment, change) as held
       from millrace.task_tries, lateral (values (start_date, 1), (end_date, -1)) event (moment, change)
     ) usage where pool <> 'default_pool' group by pool`,
  );
  expect(peaks).toHaveLength(2);
  for (const { pool, peak } of peaks) expect(peak).toBeLessThanOrEqual(POOLS[pool]);
});

test("nothing deadlocked, and nothing is left waiting", async () => {
  const [left] = await millrace.rows(`
    select (select deadlocks from pg_stat_database where datname = current_database()) as deadlocks,
      (select count(*) from millrace_engine.ready) as ready, (select count(*) from millrace_engine.waits) as waits,
      (select count(*) from millrace_engine.attempts where not is_revoked) as attempts`);
  expect(Object.values(left).map(Number)).toEqual([0, 0, 0, 0]);
});
