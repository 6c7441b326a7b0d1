// Works out the next part of a plan. Which of its slots then run is decided in SQL.
import type { ScheduleSpec } from "../../sdk/schedule.ts";
import { Uncovered } from "../timetables/business.ts";
import { DAWN, type Slot, slotsAfter, type Timeline } from "../timetables/timeline.ts";
import { ReadFault } from "./business-days.ts";

export type PlannedSchedule = Omit<ScheduleSpec, "summary" | "assets">;

/** Times are epoch milliseconds. */
export interface ExtensionRequest {
  now: number;
  /** The logical date of the last slot planned so far. */
  plannedThrough?: number;
  /** Slots due by this moment are settled, by an earlier timetable. */
  settledUntil?: number;
  /** How many planned slots are not due yet. */
  upcoming: number;
  /** Somebody wants to see the slots that are due up to here. */
  wantedUntil?: number;
  /** For a business schedule: the end of the last slot planned so far, and the time that its calendar can't alter. */
  plannedEnd?: number;
  calendarSettledUntil?: number;
}

export interface PlannedSlot extends Slot {
  previousStart?: number;
  /** Set when this stands for all the slots from `start` to here, which will be passed over. */
  lastStart?: number;
}

export interface Extension {
  slots: PlannedSlot[];
  /** The timetable has nothing further. */
  isComplete: boolean;
  /** Its calendar can't tell what happens from this moment on, which is a fault only once it has come. */
  knownUntil?: number;
  /** Why the timetable gave nothing further. */
  error?: string;
}

const UPCOMING = 16;
const MOST_SLOTS = 500;
const MOST_UPCOMING = 1000;
/** Missed slots beyond this many are kept as one stretch, so a long outage costs no more than a short one. */
const MOST_LISTED_MISSES = 200;

/** An author's error as text that PostgreSQL takes, so that it can't fail the batch that it is stored with. */
export function storableMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.slice(0, 4000).toWellFormed().replaceAll("\0", "\\0");
}

function boundsOf({ startDate, endDate }: PlannedSchedule): { first?: number; last: number } {
  return {
    first: startDate ? Date.parse(startDate) : undefined,
    last: endDate ? Date.parse(endDate) : Infinity,
  };
}

function planOnce(schedule: PlannedSchedule, request: ExtensionRequest): Extension {
  const { first = request.now, last } = boundsOf(schedule);
  // A run of an earlier timetable may have the start date already.
  const start = request.settledUntil === undefined ? first : Math.max(first, request.now);
  const isWanted = request.plannedThrough === undefined && start <= last;
  return { slots: isWanted ? [{ start, end: start, runAt: start }] : [], isComplete: true };
}

/** The moment after which the next slot starts. */
async function findCursor(
  timeline: Timeline,
  schedule: PlannedSchedule,
  request: ExtensionRequest,
): Promise<number> {
  const { first } = boundsOf(schedule);
  const { plannedThrough, calendarSettledUntil, now } = request;
  const marks = [request.settledUntil, calendarSettledUntil].filter((mark) => mark !== undefined);
  const settledUntil = marks.length > 0 ? Math.max(...marks) : undefined;
  const settled =
    plannedThrough ??
    (settledUntil === undefined ? undefined : (await timeline.lastDue(settledUntil))?.start);
  if (first !== undefined || settled !== undefined)
    return Math.max((first ?? -Infinity) - 1, settled ?? -Infinity);
  // With no start date, a schedule begins with its latest complete interval.
  const latest = schedule.catchup === true ? undefined : await timeline.lastDue(now);
  return latest ? latest.start - 1 : DAWN;
}

/** The slots between the cursor and the latest one due by `moment`, as one, if there are more than `mostListed`. */
async function findStretch(
  timeline: Timeline,
  cursor: number,
  moment: number,
  mostListed: number,
): Promise<PlannedSlot | undefined> {
  const latest = cursor < moment ? await timeline.lastDue(moment) : undefined;
  const last = latest && latest.start > cursor ? await timeline.lastDue(latest.runAt - 1) : undefined;
  if (!last || last.start <= cursor) return undefined;
  let first: Slot | undefined;
  let count = 0;
  for await (const slot of slotsAfter(timeline, cursor)) {
    if (slot.start > last.start) break;
    first ??= slot;
    if (++count > mostListed) return { ...first, end: last.end, lastStart: last.start };
  }
  return undefined;
}

/** Adds to `slots` as it goes, so that they survive a custom timetable's failure. Says whether that was all. */
async function addSlots(
  slots: PlannedSlot[],
  timeline: Timeline,
  schedule: PlannedSchedule,
  request: ExtensionRequest,
): Promise<boolean> {
  const { last } = boundsOf(schedule);
  const { now } = request;
  let cursor = await findCursor(timeline, schedule, request);

  if (schedule.catchup !== true) {
    const isFresh = request.plannedThrough === undefined;
    if (isFresh && last < now && ((await timeline.lastDue(now))?.start ?? last) > last) return true;
    const stretch = await findStretch(
      timeline,
      cursor,
      Math.min(now, last),
      isFresh ? 1 : MOST_LISTED_MISSES,
    );
    if (stretch) slots.push(stretch);
    cursor = stretch?.lastStart ?? cursor;
  }

  // A manual run takes its interval from here, unless the timetable has its own say.
  const servesManualRuns = schedule.logicalDate === "start" && schedule.timetable?.kind !== "custom";
  let previous: Slot | undefined;
  let { upcoming } = request;
  const { wantedUntil = -Infinity } = request;
  for await (const slot of slotsAfter(timeline, cursor)) {
    if (slot.start > last) return true;
    if (servesManualRuns) previous ??= await timeline.lastDue(slot.start);
    slots.push({ ...slot, previousStart: servesManualRuns ? previous?.start : undefined });
    previous = slot;
    if (slot.runAt > now) upcoming++;
    const isFarEnough = upcoming >= (slot.runAt > wantedUntil ? UPCOMING : MOST_UPCOMING);
    if (isFarEnough || (upcoming === 0 && slots.length >= MOST_SLOTS)) return false;
  }
  return true;
}

/** Whether a calendar gave out only after the last slot that starts by `last`. `lastEnd` ends the latest one found. */
export function isCoveredThrough(
  error: unknown,
  schedule: PlannedSchedule,
  last: number,
  lastEnd = -Infinity,
): boolean {
  return (
    error instanceof Uncovered && error.at > last && (schedule.logicalDate === "firing" || lastEnd > last)
  );
}

export async function extendPlan(
  timeline: Timeline,
  schedule: PlannedSchedule,
  request: ExtensionRequest,
): Promise<Extension> {
  if (schedule.timetable?.kind === "once") return planOnce(schedule, request);
  const slots: PlannedSlot[] = [];
  try {
    return { slots, isComplete: await addSlots(slots, timeline, schedule, request) };
  } catch (error) {
    if (error instanceof ReadFault) throw error;
    const lastEnd = slots.at(-1)?.end ?? request.plannedEnd;
    if (isCoveredThrough(error, schedule, boundsOf(schedule).last, lastEnd))
      return { slots, isComplete: true };
    if (error instanceof Uncovered && !error.isTooEarly && error.at > request.now) {
      return { slots, isComplete: true, knownUntil: error.at };
    }
    return { slots, isComplete: false, error: storableMessage(error) };
  }
}
