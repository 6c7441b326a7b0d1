import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { createPool } from "../../db/client/connect.ts";
import { isTransient } from "../../db/client/errors.ts";
import { now } from "./dags/record.ts";
import { leaseMs } from "./faults.ts";
import type { Clear, Journal, Trigger } from "./journal.ts";
import { Random } from "./random.ts";
import { waitUntil } from "./waiting.ts";

/** How many tasks a run has at a width, and the widest that it gets. */
const shapes = {
  mapped: { tasks: (width: number) => width + 2, widest: 150 },
  pooled: { tasks: (width: number) => 4 * width + 2, widest: 6 },
  controlled: { tasks: (width: number) => 5 * width + 3, widest: 4 },
  keyed_runs: { tasks: () => 2, widest: 1 },
  mixed: { tasks: () => 4, widest: 1 },
  failing: { tasks: () => 3, widest: 1 },
  few_runs: { tasks: () => 2, widest: 1 },
  slow: { tasks: () => 2, widest: 1 },
};
const deck = [
  "mapped",
  "mapped",
  "mapped",
  "mapped",
  "pooled",
  "mixed",
  "mixed",
  "failing",
  "few_runs",
  "controlled",
  "keyed_runs",
  "keyed_runs",
] as const;
const mostLiveRuns = 60;
const slowRunsAtOnce = 2;

/** Does what people do meanwhile: triggers runs, and holds and clears tasks, on connections that break too. */
export class Operator {
  tasksTriggered = 0;
  readonly #pool: pg.Pool;
  readonly #journal: Journal;
  readonly #seed: number;

  constructor(url: string, journal: Journal, seed: number) {
    this.#pool = createPool(url, "operator", { max: 6 });
    this.#journal = journal;
    this.#seed = seed;
  }

  /** Undefined if the connection or the server failed, which leaves open whether it was committed. */
  async ask<Row extends object>(text: string, ...values: unknown[]): Promise<Row[] | undefined> {
    try {
      return (await this.#pool.query<Row>(text, values)).rows;
    } catch (error) {
      if (!isTransient(error)) throw error;
      await sleep(100);
      return undefined;
    }
  }

  /** Keeps the tasks that it has triggered up to `wanted()`, as far as the backlog lets it. */
  async keepTriggering(wanted: () => number, signal: AbortSignal): Promise<void> {
    const random = new Random(this.#seed, "triggers");
    const dagIds = random.deal(deck);
    while (!signal.aborted) {
      if (this.tasksTriggered < wanted() && (await this.#countLiveRuns("%")) < mostLiveRuns)
        await this.#trigger(dagIds.next().value, random);
      else await sleep(100);
    }
  }

  /** Keeps slow tasks running, and clears some of them, and tasks in any state of recent runs. */
  async keepClearing(signal: AbortSignal): Promise<void> {
    const random = new Random(this.#seed, "clears");
    while (await sleep(random.between(300, 1500), true, { signal }).catch(() => false)) {
      if ((await this.#countLiveRuns("slow")) < slowRunsAtOnce) await this.#trigger("slow", random);
      const isSlowsTurn = random.between(0, 1) < 0.3 || this.clearsOfRunningTasks < 3;
      const { dagId = "", runId } = random.pick(this.#journal.triggers.slice(-20)) ?? {};
      const candidates = await this.ask<{ dagId: string; runId: string; taskId: string }>(
        `select distinct dag_id as "dagId", run_id as "runId", task_id as "taskId" from millrace.task_instances
         where ${isSlowsTurn ? "run_state = 'running' and state = 'running' and" : ""} dag_id = $1 and run_id like $2
         order by 2, 3`,
        ...(isSlowsTurn ? ["slow", "%"] : [dagId, runId]),
      );
      const chosen = random.pick(candidates ?? []) as NonNullable<typeof candidates>[number] | undefined;
      if (chosen) await this.#clear(chosen.dagId, chosen.runId, chosen.taskId);
    }
  }

  async keepReleasing(signal: AbortSignal): Promise<void> {
    while (await sleep(1000, true, { signal }).catch(() => false)) await this.#releaseHolds(leaseMs / 2);
  }

  /** Clears a running task and triggers a run, and takes its time to roll both back. */
  async leaveTransactionOpen(meanwhile: () => Promise<void>): Promise<void> {
    const client = await this.#pool.connect().catch(() => undefined);
    const changes = `begin;
      select millrace.clear_tasks(dag_id, run_id, array[task_id]), millrace.trigger_dag('mixed') from (
        select * from millrace.task_instances where run_state = 'running' and state = 'running' limit 1
      ) running`;
    await client?.query(changes).then(meanwhile, (error: unknown) => {
      if (!isTransient(error)) throw error;
    });
    client?.release(true);
  }

  releaseAll(): Promise<void> {
    return waitUntil("no hold is left", () => this.#releaseHolds(0));
  }

  get clearsOfRunningTasks(): number {
    return this.#journal.clears.filter(({ touched }) => touched?.some(({ state }) => state === "running"))
      .length;
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  async #countLiveRuns(pattern: string): Promise<number> {
    const live = "select from millrace.dag_runs where state in ('queued', 'running') and dag_id like $1";
    return (await this.ask(live, pattern))?.length ?? Infinity;
  }

  async #trigger(dagId: keyof typeof shapes, random: Random): Promise<void> {
    const trigger: Trigger = { dagId, ticket: this.#journal.triggers.length };
    this.#journal.triggers.push(trigger);
    const conf = {
      ticket: trigger.ticket,
      width: Math.ceil(random.between(0.1, 1) * shapes[dagId].widest),
      customer: random.pick(["east", "west"]),
      lingerMs: Math.round(random.between(30, 120)),
      slowMs: Math.round(random.between(0.2, 1.3) * leaseMs),
    };
    const rows = await this.ask<{ trigger_dag: string }>(
      `select trigger_dag${dagId === "controlled" ? ", millrace.hold_task($1, trigger_dag, 'held')" : ""}
       from millrace.trigger_dag($1, $2)`,
      dagId,
      conf,
    );
    trigger.runId = rows?.[0]?.trigger_dag;
    if (rows) this.tasksTriggered += shapes[dagId].tasks(conf.width);
  }

  /** Those of triggers that got no answer are found here too. */
  async #releaseHolds(olderThanMs: number): Promise<boolean> {
    const due = await this.ask<{ runId: string }>(
      `select run_id as "runId" from millrace.holds where placed_at <= now() - $1 * interval '1 ms'`,
      olderThanMs,
    );
    for (const { runId } of due ?? []) {
      this.#journal.releasedFrom[runId] ??= now();
      const release =
        "select millrace.release_task(dag_id, run_id, task_id) from millrace.holds where run_id = $1";
      await this.ask(release, runId);
    }
    return due?.length === 0;
  }

  async #clear(dagId: string, runId: string, taskId: string): Promise<void> {
    const clear: Clear = { dagId, runId, from: now() };
    this.#journal.clears.push(clear);
    clear.touched = await this.ask(
      'select task_id as "taskId", map_index as "mapIndex", state from millrace.clear_tasks($1, $2, $3)',
      dagId,
      runId,
      [taskId],
    );
    if (clear.touched) clear.to = now();
  }
}
