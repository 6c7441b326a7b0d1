import { type BusinessFirings, Uncovered } from "../timetables/business.ts";
import { type AsyncFirings, listedFirings } from "../timetables/firings.ts";
import type { ExtensionRequest, PlannedSchedule } from "./extend.ts";

/**
 * A business schedule's firings as its plan must see them. The calendar may have been edited since the plan's last
 * run, so the past is taken from the plan: no run appears in it, and the next interval starts where the last ended.
 */
export function continueFirings(
  firings: BusinessFirings,
  schedule: PlannedSchedule,
  { now, plannedThrough, plannedEnd, calendarSettledUntil = -Infinity }: ExtensionRequest,
): AsyncFirings {
  const lastSlot = schedule.logicalDate === "start" ? [plannedThrough, plannedEnd] : [plannedThrough];
  const planned = plannedThrough === undefined ? [] : lastSlot.filter((firing) => firing !== undefined);
  const past = listedFirings(planned);
  // Only a catch-up needs the history from before the calendar begins.
  const historyFrom = schedule.catchup === true ? -Infinity : Math.min(firings.knownFrom, now);
  const boundary = Math.max(
    ...planned,
    planned.length > 0 ? calendarSettledUntil : -Infinity,
    historyFrom - 1,
  );

  async function lastKnownBefore(moment: number): Promise<number | undefined> {
    try {
      return await firings.before(moment);
    } catch (error) {
      if (error instanceof Uncovered && error.isTooEarly) return undefined;
      throw error;
    }
  }

  return {
    after: (moment) => past.after(moment) ?? firings.after(Math.max(moment, boundary)),
    async before(moment) {
      const firing = moment > boundary ? await lastKnownBefore(moment) : undefined;
      return firing !== undefined && firing > boundary ? firing : past.before(moment);
    },
  };
}
