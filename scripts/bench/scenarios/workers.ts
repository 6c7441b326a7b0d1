import { install, type Installation, startScheduler, startWorkers } from "../rig/installation.ts";
import type { Series } from "../rig/timing.ts";
import { cpuMs } from "../rig/usage.ts";
import { apart, type Bench, fewRounds } from "../scenario.ts";
import { assertAllRan, elapsedMs, load, rateOf, trigger, untilEnded } from "../workloads/millrace.ts";
import { fanOut, manyRuns } from "../workloads/standard.ts";
import { tasksIn, type Workload } from "../workloads/workload.ts";

/** The rate, and the CPU time that all of PostgreSQL's processes spent on each task. */
async function timeRound(
  bench: Bench,
  site: Installation,
  workload: Workload,
): Promise<{ rate: number; microseconds: number }> {
  const before = cpuMs([bench.server]);
  const batch = await trigger(site, workload);
  await untilEnded(site, workload.dagId);
  const microseconds = ((cpuMs([bench.server]) - before) * 1000) / tasksIn(workload);
  await assertAllRan(site, workload, batch);
  return { rate: rateOf(workload, await elapsedMs(site, workload.dagId, batch)), microseconds };
}

/** `alone` keeps the first count's rates, for the others to be held against. */
async function withWorkers(
  bench: Bench,
  name: string,
  count: number,
  alone: Map<string, Series>,
): Promise<void> {
  const { slots } = bench.options;
  const workloads = {
    "runs of 10 tasks": manyRuns(bench),
    "fan-out inside a pool": { ...fanOut(bench), taskOptions: { pool: "shared" } },
  };
  const site = await install(bench, "workers");
  await site.client.query("select millrace.set_pool('shared', $1)", [slots]);
  const services = [startScheduler(site), ...(await startWorkers(site, slots, count))];
  await load(site, Object.values(workloads));

  for (const [title, workload] of Object.entries(workloads)) {
    await timeRound(bench, site, workload);
    const rounds = [];
    while (rounds.length < fewRounds(bench)) rounds.push(await timeRound(bench, site, workload));
    const [work, samples, against] = [`${name}: ${title}`, rounds.map(({ rate }) => rate), alone.get(title)];
    bench.record({ work, unit: "tasks/s", samples, against, target: against && { times: 0.5 } });
    bench.record({
      work: `${work}, the database's CPU time`,
      unit: "µs a task",
      samples: rounds.map(({ microseconds }) => microseconds),
    });
    if (!against) alone.set(title, { name, samples });
  }

  // A connection reports its counts when it ends, at the latest.
  await Promise.all(services.map((service) => service.stop()));
  await site.untilCount(
    1,
    "pg_stat_activity where datname = current_database() and backend_type = 'client backend'",
  );
  const deadlocks = await site.number(
    "select deadlocks from pg_stat_database where datname = current_database()",
  );
  bench.record({
    work: `${name}: deadlocks`,
    unit: "deadlocks",
    samples: [deadlocks],
    target: { atMost: 0 },
  });
}

export async function workers(bench: Bench): Promise<void> {
  const alone = new Map<string, Series>();
  for (const count of [1, 4, 16])
    await bench.part(count === 1 ? "1 worker" : `${count} workers`, (name) =>
      apart(bench, (own) => withWorkers(own, name, count, alone)),
    );
}
