import type { Task, TaskList } from "graphile-worker";
import { call } from "../../../db/client/call.ts";
import { askTimetable, type PlanContext } from "./ask.ts";
import { type ChildLimit, childLimit } from "./child-limit.ts";
import type { PlannedSchedule } from "./extend.ts";
import { tendPlans } from "./tend.ts";

interface Payload {
  alarm?: string;
  dagKey: number;
  backfillKey: number;
  calendar: string;
  until?: string;
}

/** A question for a timetable, and the storing of its answer. */
interface Errand {
  schedule: PlannedSchedule;
  run: () => Promise<unknown>;
}

const CHILDREN_AT_ONCE = 2;

async function intervalsErrand(context: PlanContext, { dagKey }: Payload): Promise<Errand | undefined> {
  const [waiting] = await call(context.db, "unresolved_runs", { dag_key: dagKey });
  if (!waiting) return undefined;
  const schedule = waiting.schedule as PlannedSchedule;
  const run = async (): Promise<unknown> => {
    const { answer = [], error = null } = await askTimetable(context, Number(waiting.version_key), {
      topic: "findManualIntervals",
      schedule,
      details: waiting.logical_dates?.map(Number) ?? [],
    });
    const intervals = answer.map((interval, index) => ({ runKey: waiting.run_keys?.[index], ...interval }));
    return call(context.db, "store_intervals", {
      dag_key: dagKey,
      intervals: JSON.stringify(intervals),
      error,
    });
  };
  return { schedule, run };
}

async function backfillErrand(context: PlanContext, { backfillKey }: Payload): Promise<Errand | undefined> {
  const [backfill] = await call(context.db, "backfill_to_plan", { backfill_key: backfillKey });
  if (!backfill) return undefined;
  const schedule = backfill.schedule as PlannedSchedule;
  const run = async (): Promise<unknown> => {
    const { answer = [], error = null } = await askTimetable(context, Number(backfill.version_key), {
      topic: "listBackfill",
      schedule,
      details: {
        from: Number(backfill.from_date),
        to: Number(backfill.to_date),
        now: Number(backfill.asked_at),
      },
    });
    return call(context.db, "store_backfill", {
      backfill_key: backfillKey,
      intervals: JSON.stringify(answer),
      error,
    });
  };
  return { schedule, run };
}

/** Says false if the errand needs a child process and there is no room for one. */
async function tryErrand(errand: Errand | undefined, withChild: ChildLimit): Promise<boolean> {
  const run = async (): Promise<boolean> => {
    await errand?.run();
    return true;
  };
  return errand?.schedule.timetable?.kind === "custom" ? withChild(run) : run();
}

/** A job whose copies, such as one for each of a thousand triggers, fold into the one that is under way. */
function errandJob(
  context: PlanContext,
  findErrand: (context: PlanContext, payload: Payload) => Promise<Errand | undefined>,
  withChild: ChildLimit,
): Task {
  const isWantedAgain = new Map<string, boolean>();
  return async (payload, { job }) => {
    const key = JSON.stringify(payload);
    const isUnderWay = isWantedAgain.has(key);
    isWantedAgain.set(key, true);
    if (isUnderWay) return;
    try {
      while (isWantedAgain.get(key)) {
        isWantedAgain.set(key, false);
        if (await tryErrand(await findErrand(context, payload as Payload), withChild)) continue;
        await call(context.db, "try_job_again", { name: job.task_identifier, payload: key });
        return;
      }
    } finally {
      isWantedAgain.delete(key);
    }
  };
}

/** The scheduler's jobs for timetables, catch-up and backfills. Each may be run twice without harm. */
export function planJobs(context: PlanContext): TaskList {
  const { db } = context;
  const withChild = childLimit(CHILDREN_AT_ONCE);
  return {
    tend_plans: (payload) => tendPlans(context, withChild, (payload as Payload).alarm),
    catch_up: async (payload) => {
      await call(db, "catch_up", { dag_key: (payload as Payload).dagKey });
      await tendPlans(context, withChild);
    },
    review_plan: async (payload) => {
      const { dagKey, until } = payload as Payload;
      await call(db, "review_plan", { dag_key: dagKey, until });
      await tendPlans(context, withChild);
    },
    replan_calendar: async (payload) => {
      await call(db, "replan_calendar", { name: (payload as Payload).calendar });
      await tendPlans(context, withChild);
    },
    resolve_intervals: errandJob(context, intervalsErrand, withChild),
    plan_backfill: errandJob(context, backfillErrand, withChild),
    feed_backfill: async (payload) => {
      await call(db, "feed_backfill", { backfill_key: (payload as Payload).backfillKey });
    },
  };
}
