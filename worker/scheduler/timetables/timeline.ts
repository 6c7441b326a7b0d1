import { DateTime } from "luxon";
import type { ScheduleSpec } from "../../sdk/schedule.ts";
import { cronFirings } from "./cron.ts";
import { type AsyncFirings, type Firings, listedFirings, steppedFirings } from "./firings.ts";

/** One run of a schedule, in epoch milliseconds. Its logical date is `start`. */
export interface Slot {
  start: number;
  end: number;
  runAt: number;
}

/** Every slot of a timetable, whatever the DAG's start and end dates. */
export interface Timeline {
  /** The first slot that starts later than the moment. */
  next(after: number): Promise<Slot | undefined>;
  /** The last slot that is due by the moment. */
  lastDue(moment: number): Promise<Slot | undefined>;
  /** The interval of a manual run. */
  manual(logicalDate: number): Promise<Pick<Slot, "start" | "end">>;
}

/** A search for a first or earlier slot goes no further back. */
export const DAWN = Date.UTC(1900, 0, 1);

export async function* slotsAfter(timeline: Timeline, moment: number): AsyncGenerator<Slot> {
  for (let slot = await timeline.next(moment); slot; slot = await timeline.next(slot.start)) yield slot;
}

function slotBetween(start: number | undefined, end: number | undefined): Slot | undefined {
  return start === undefined || end === undefined ? undefined : { start, end, runAt: end };
}

/** Each run covers the time between two firings. */
function intervalTimeline(firings: AsyncFirings): Timeline {
  // A walk asks for each firing twice, as one slot's end and the next one's start.
  let last: Slot | undefined;
  const lastDue = async (moment: number): Promise<Slot | undefined> => {
    const end = await firings.before(moment + 1);
    return slotBetween(end === undefined ? undefined : await firings.before(end), end);
  };
  return {
    async next(after) {
      const start = after === last?.start ? last.end : await firings.after(after);
      last = slotBetween(start, start === undefined ? undefined : await firings.after(start));
      return last;
    },
    lastDue,
    manual: async (logicalDate) => (await lastDue(logicalDate)) ?? { start: logicalDate, end: logicalDate },
  };
}

/** Each run is dated when it fires, and covers no time. */
function firingTimeline(firings: AsyncFirings): Timeline {
  const slotAt = (firing: number | undefined): Slot | undefined => slotBetween(firing, firing);
  return {
    next: async (after) => slotAt(await firings.after(after)),
    lastDue: async (moment) => slotAt(await firings.before(moment + 1)),
    manual: async (logicalDate) => ({ start: logicalDate, end: logicalDate }),
  };
}

type Times = Pick<ScheduleSpec, "timetable" | "timezone" | "startDate" | "logicalDate">;

function firingsOf({ timetable, timezone: zone, startDate }: Times): Firings {
  switch (timetable?.kind) {
    case "cron":
      return cronFirings(timetable.expressions, zone);
    case "interval":
      return steppedFirings(DateTime.fromISO(startDate ?? "1970-01-01", { zone }), timetable);
    case "dates":
      return listedFirings(timetable.dates.map(Date.parse));
    case "once":
      return listedFirings(startDate ? [Date.parse(startDate)] : []);
    default:
      return listedFirings([]);
  }
}

/** The timeline of any schedule but a custom timetable. A business schedule brings its firings. */
export function builtInTimeline(spec: Times, firings: AsyncFirings = firingsOf(spec)): Timeline {
  const isDatedAtFiring = spec.logicalDate === "firing" || spec.timetable?.kind === "once";
  return (isDatedAtFiring ? firingTimeline : intervalTimeline)(firings);
}
