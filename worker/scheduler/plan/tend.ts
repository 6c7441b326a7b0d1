import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { call } from "../../../db/client/call.ts";
import type { Functions } from "../../../db/client/generated.ts";
import { askTimetable, type PlanContext } from "./ask.ts";
import { type CalendarReader, calendarReader } from "./business-days.ts";
import type { ChildLimit } from "./child-limit.ts";
import type { Extension, PlannedSchedule } from "./extend.ts";

type Claim = Functions["claim_plans"]["returns"][number];

const BUILT_IN_BATCH = 200;

async function extend(context: PlanContext, claim: Claim, readCalendar: CalendarReader): Promise<Extension> {
  const { answer, error } = await askTimetable(
    context,
    Number(claim.version_key),
    {
      topic: "extendPlan",
      schedule: claim.schedule as PlannedSchedule,
      details: {
        now: Number(claim.now_at),
        plannedThrough: claim.planned_through?.getTime(),
        settledUntil: claim.settled_until?.getTime(),
        upcoming: Number(claim.upcoming),
        wantedUntil: claim.wanted_until?.getTime(),
        plannedEnd: claim.planned_end?.getTime(),
        calendarSettledUntil: claim.calendar_settled_until?.getTime(),
      },
    },
    readCalendar,
  );
  await breathe();
  return answer ?? { slots: [], isComplete: false, error };
}

/** A plan that stays locked for longer than another job would hold it is claimed again later. */
async function store({ db }: PlanContext, answers: { dagKey: number | null }[]): Promise<void> {
  for (let tries = 0; answers.length > 0 && tries < 20; tries++) {
    if (tries > 0) await sleep(50);
    const locked = await call(db, "store_plans", { answers: JSON.stringify(answers) });
    answers = answers.filter(({ dagKey }) => locked.includes(Number(dagKey)));
  }
}

/** Extends a batch of plans, and says whether there were any. */
async function extendPlans(context: PlanContext, isCustom: boolean): Promise<boolean> {
  const claims = await call(context.db, "claim_plans", {
    is_custom: isCustom,
    most: isCustom ? 1 : BUILT_IN_BATCH,
  });
  if (claims.length === 0) return false;
  // DAGs that share a schedule tend to be due together.
  const known = new Map<string, Extension>();
  const readCalendar = calendarReader(context.db);
  const answers = [];
  for (const claim of claims) {
    const { dag_key: dagKey, revision, version_key, ...request } = claim;
    const key = JSON.stringify(request);
    const extension = known.get(key) ?? (await extend(context, claim, readCalendar));
    known.set(key, extension);
    answers.push({ dagKey, revision, ...extension });
  }
  await store(context, answers);
  return true;
}

/** Makes the runs that are due and extends the plans that are short, until neither is left. */
export async function tendPlans(context: PlanContext, withChild: ChildLimit, alarm?: string): Promise<void> {
  const { db } = context;
  // Also first, so that other DAGs go on should this job hang, or its process die.
  await call(db, "set_plan_alarm", { patience: "1 second", rung: alarm });
  let foundWork = true;
  while (foundWork && !context.signal?.aborted) {
    foundWork =
      (await call(db, "fire_plans", {})) > 0 ||
      (await extendPlans(context, false)) ||
      (await withChild(() => extendPlans(context, true)));
  }
  await call(db, "set_plan_alarm", { patience: "200 milliseconds" });
}
