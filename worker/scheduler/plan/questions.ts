// What the scheduler asks of a timetable. Questions and answers are JSON, as a custom timetable runs in a child.
import { setImmediate as breathe } from "node:timers/promises";
import { Uncovered } from "../timetables/business.ts";
import { type Slot, slotsAfter, type Timeline } from "../timetables/timeline.ts";
import { extendPlan, isCoveredThrough, type PlannedSchedule } from "./extend.ts";

type Interval = Pick<Slot, "start" | "end">;

const LARGEST_BACKFILL = 100_000;

async function listBackfill(
  timeline: Timeline,
  schedule: PlannedSchedule,
  range: { from: number; to: number; now: number },
): Promise<Interval[]> {
  const intervals: Interval[] = [];
  try {
    for await (const { start, end, runAt } of slotsAfter(timeline, range.from - 1)) {
      if (start > range.to || runAt > range.now) break;
      if (intervals.length === LARGEST_BACKFILL) {
        throw new Error(
          `The range holds more than ${LARGEST_BACKFILL} intervals, which is the most for one backfill. ` +
            `End it before ${new Date(start).toISOString()} and backfill the rest apart.`,
        );
      }
      if (intervals.push({ start, end }) % 200 === 0) await breathe();
    }
  } catch (error) {
    const isYetToCome = error instanceof Uncovered && error.at > range.now;
    if (!isYetToCome && !isCoveredThrough(error, schedule, range.to, intervals.at(-1)?.end)) throw error;
  }
  if (intervals.length > 0) return intervals;
  throw new Error(
    "No interval that has ended has its logical date in the range. " +
      "A date without a time means its midnight, so to_date may need to be later.",
  );
}

async function findManualIntervals(
  timeline: Timeline,
  _schedule: PlannedSchedule,
  logicalDates: number[],
): Promise<Interval[]> {
  const intervals: Interval[] = [];
  for (const logicalDate of logicalDates) intervals.push(await timeline.manual(logicalDate));
  return intervals;
}

const answerers = { extendPlan, listBackfill, findManualIntervals };

export type Topic = keyof typeof answerers;
export type Details<T extends Topic> = Parameters<(typeof answerers)[T]>[2];
export type Answer<T extends Topic> = Awaited<ReturnType<(typeof answerers)[T]>>;

export interface Question<T extends Topic = Topic> {
  topic: T;
  schedule: PlannedSchedule;
  details: Details<T>;
}

export function answer<T extends Topic>(timeline: Timeline, question: Question<T>): Promise<Answer<T>> {
  const byTopic: {
    [K in Topic]: (timeline: Timeline, schedule: PlannedSchedule, details: Details<K>) => Promise<unknown>;
  } = answerers;
  return byTopic[question.topic](timeline, question.schedule, question.details) as Promise<Answer<T>>;
}
