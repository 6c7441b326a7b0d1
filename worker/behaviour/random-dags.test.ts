import { beforeAll, expect, test } from "vitest";
import { seedRange } from "../../db/test-support/fuzz.ts";
import { type Run, useInstallation } from "../test-support/installation.ts";
import { descendants, type Meddling, objections } from "./test-support/model.ts";
import { codeOf, POOLS, randomDag, randomness, type RandomTask, RATE } from "./test-support/random-dag.ts";
import { operate } from "./test-support/steps.ts";
import { judgeReasons } from "./test-support/true-reasons.ts";

const { first, count } = seedRange(20);
const seeds = Array.from({ length: count }, (_, n) => first + n);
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

const reasonsSeen = new Set<string>();

async function expectTrueReasons(run: Run, tasks: RandomTask[]) {
  const { given, faults } = await judgeReasons(millrace.pool, run, tasks);
  expect(faults, JSON.stringify(tasks)).toEqual([]);
  for (const reason of given) reasonsSeen.add(reason);
  return given;
}

/** Holds a task until its run can get no further, and checks that it made no try meanwhile. */
async function holdAndRelease(run: Run, tasks: RandomTask[], random: ReturnType<typeof randomness>) {
  const { id } = random.pick(tasks);
  const heldIn = random.chance(50) ? run.runId : null;
  const change = (name: string, runId: string | null) =>
    millrace.rows(`select millrace.${name}($1, $2, $3)`, [run.dagId, runId, id]).then(
      () => true,
      (error) => (/has (started|ended) already/.test(error.message) ? false : Promise.reject(error)),
    );
  if (!(await change("hold_task", heldIn))) return;

  // A claim that began before a hold on every run committed may still start a try. It is over once this lock is had.
  await millrace.rows(`select pg_advisory_xact_lock(millrace_engine.lock_id('worker'), process_key)
    from (select process_key from millrace_engine.processes order by 1) p`);
  const tries = "select count(*)::int from millrace.task_tries where dag_id = $1 and task_id = $2";
  const before = await millrace.value(tries, [run.dagId, id]);
  const resting = ["ended", "held", "upstream"];
  while ((await expectTrueReasons(run, tasks)).some((reason) => !resting.includes(reason))) {
    await expectTrueCounters(run);
  }
  expect(await millrace.value(tries, [run.dagId, id])).toBe(before);

  if (heldIn === null && random.chance(50)) await change("release_task", run.runId);
  expect(await change("release_task", heldIn)).toBe(true);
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

test.concurrent.for(seeds)(
  "random DAG %i agrees with the model, through holds, clears and marks",
  async (seed) => {
    const tasks = randomDag(seed);
    const random = randomness(-1 - seed);
    const run = await millrace.trigger(`random${seed}`);

    async function expectExplained(meddling?: Meddling) {
      await expectTrueCounters(run);
      await expectTrueReasons(run, tasks);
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

    await holdAndRelease(run, tasks, random);
    await expectExplained();

    const meddling: Meddling = { marks: new Map(), outdated: new Set() };
    if (random.chance(50)) await operate(millrace, run, "clear_tasks");
    for (let round = 0; round < 6; round++) {
      await meddle(run, tasks, random, meddling);
      for (let looks = random.below(3); looks >= 0; looks--) {
        await expectTrueCounters(run);
        await expectTrueReasons(run, tasks);
      }
      if (random.chance(25)) await holdAndRelease(run, tasks, random);
      if (random.chance(25)) await expectExplained(meddling);
    }
    if (random.chance(25)) {
      await operate(millrace, run, "mark_run", "'failed'");
      expect(await millrace.ended(run)).toBe("failed");
    } else await expectExplained(meddling);

    await operate(millrace, run, "clear_tasks");
    await expectExplained();
  },
);

test("no pool, cap or rate was ever exceeded", async () => {
  const tries = await millrace.rows(`
    select dag_id, task_id, map_index, (extract(epoch from start_date) * 1e6)::float8 as start,
      (extract(epoch from end_date) * 1e6)::float8 as end
    from millrace.task_tries order by start_date`);
  const dags = new Map(seeds.map((seed) => [`random${seed}`, randomDag(seed)]));
  const claims = tries.flatMap((one) => {
    const { limits, scope } = dags.get(one.dag_id)!.find(({ id }) => id === one.task_id)!;
    const ofTask = `${one.dag_id} ${one.task_id}`;
    return [
      ...Object.entries(limits.pools ?? {}).map(([name, slots]) => ({
        ...one,
        name,
        slots,
        size: POOLS[name],
      })),
      scope?.cap && { ...one, name: `group ${one.dag_id} ${scope.id}`, slots: 1, size: scope.cap },
      limits.rateLimit && {
        ...one,
        end: one.start + RATE.per.milliseconds * 1000,
        name: `rate ${ofTask}`,
        slots: 1,
        size: RATE.starts,
      },
      // Over a mapped task's results, the keys are lists that the model doesn't follow.
      limits.limitPerKey &&
        !dags.get(one.dag_id)!.find(({ id }) => id === scope!.over)!.scope && {
          ...one,
          name: `key ${ofTask} ${one.map_index % 2}`,
          slots: 1,
          size: 1,
        },
    ].filter(Boolean);
  });

  const byLimit = Map.groupBy(claims, ({ name }) => name);
  expect(new Set([...byLimit.keys()].map((name) => name.split(" ")[0]))).toEqual(
    new Set(["narrow", "wide", "group", "rate", "key"]),
  );
  for (const [name, ofLimit] of byLimit) {
    let held = [];
    for (const claim of ofLimit) {
      held = [...held.filter(({ end }) => end > claim.start), claim];
      expect(
        held.reduce((sum, { slots }) => sum + slots, 0),
        name,
      ).toBeLessThanOrEqual(claim.size);
    }
  }
});

test("the reasons that were judged include those of holds, limits and upstream tasks", () => {
  expect([...reasonsSeen]).toEqual(expect.arrayContaining(["held", "pool", "upstream"]));
});

test("nothing deadlocked, and nothing is left waiting", async () => {
  const [left] = await millrace.rows(`
    select (select deadlocks from pg_stat_database where datname = current_database()) as deadlocks,
      (select count(*) from millrace_engine.ready) as ready, (select count(*) from millrace_engine.waits) as waits,
      (select count(*) from millrace_engine.attempts where not is_revoked) as attempts`);
  expect(Object.values(left).map(Number)).toEqual([0, 0, 0, 0]);
});
