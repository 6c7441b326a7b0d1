import type { TaskList } from "graphile-worker";
import { call } from "../../../db/client/call.ts";
import { askTimetable, type PlanContext } from "./ask.ts";
import type { PlannedSchedule } from "./extend.ts";
import { planTender } from "./tend.ts";

async function resolveIntervals(context: PlanContext, dagKey: number): Promise<void> {
  const [waiting] = await call(context.db, "unresolved_runs", { dag_key: dagKey });
  if (!waiting) return;
  const { answer = [], error = null } = await askTimetable(context, Number(waiting.version_key), {
    topic: "findManualIntervals",
    schedule: waiting.schedule as PlannedSchedule,
    details: waiting.logical_dates?.map(Number) ?? [],
  });
  const intervals = answer.map((interval, index) => ({ runKey: waiting.run_keys?.[index], ...interval }));
  await call(context.db, "store_intervals", { dag_key: dagKey, intervals: JSON.stringify(intervals), error });
}

async function planBackfill(context: PlanContext, backfillKey: number): Promise<void> {
  const [backfill] = await call(context.db, "backfill_to_plan", { backfill_key: backfillKey });
  if (!backfill) return;
  const { answer = [], error = null } = await askTimetable(context, Number(backfill.version_key), {
    topic: "listBackfill",
    schedule: backfill.schedule as PlannedSchedule,
    details: {
      from: Number(backfill.from_date),
      to: Number(backfill.to_date),
      now: Number(backfill.asked_at),
    },
  });
  await call(context.db, "store_backfill", {
    backfill_key: backfillKey,
    intervals: JSON.stringify(answer),
    error,
  });
}

/** Has jobs for one DAG take turns in this process, and drops those that a waiting one makes needless. */
function coalesced(work: (key: number) => Promise<void>): (key: number) => Promise<void> {
  const isWantedAgain = new Map<number, boolean>();
  return async (key) => {
    const isUnderWay = isWantedAgain.has(key);
    isWantedAgain.set(key, true);
    if (isUnderWay) return;
    try {
      while (isWantedAgain.get(key)) {
        isWantedAgain.set(key, false);
        await work(key);
      }
    } finally {
      isWantedAgain.delete(key);
    }
  };
}

/** The scheduler's jobs for timetables, catch-up and backfills. Each may be run twice without harm. */
export function planJobs(context: PlanContext): TaskList {
  const { db } = context;
  const tendPlans = planTender(context);
  const resolve = coalesced((dagKey) => resolveIntervals(context, dagKey));
  const dagKeyOf = (payload: unknown): number => (payload as { dagKey: number }).dagKey;
  const backfillKeyOf = (payload: unknown): number => (payload as { backfillKey: number }).backfillKey;
  return {
    tend_plans: (payload) => tendPlans((payload as { alarm?: string }).alarm),
    catch_up: async (payload) => {
      await call(db, "catch_up", { dag_key: dagKeyOf(payload) });
      await tendPlans();
    },
    resolve_intervals: (payload) => resolve(dagKeyOf(payload)),
    plan_backfill: (payload) => planBackfill(context, backfillKeyOf(payload)),
    feed_backfill: async (payload) => {
      await call(db, "feed_backfill", { backfill_key: backfillKeyOf(payload) });
    },
  };
}
