// Runs users' code, so only a child process may use it.
import { inspect } from "node:util";
import { DateTime } from "luxon";
import type { Timetable, TimetableRun } from "../../sdk/schedule.ts";
import { DAWN, type Slot, type Timeline } from "./timeline.ts";

function readSlot(answer: unknown, call: string): Slot {
  const { start, end = start, runAt = end } = Object(answer) as Partial<TimetableRun>;
  const millisOf = (value: unknown): number => {
    if (DateTime.isDateTime(value) && value.isValid && value.year >= 1 && value.year <= 9999)
      return value.toMillis();
    throw new Error(
      `${call} must give { start, end } as valid luxon DateTimes, but gave ${inspect(answer)}.`,
    );
  };
  const slot = { start: millisOf(start), end: millisOf(end), runAt: millisOf(runAt) };
  if (slot.end < slot.start) throw new Error(`${call} gave an interval that ends before it starts.`);
  if (slot.runAt < slot.start) throw new Error(`${call} gave a runAt before its start.`);
  return slot;
}

export function customTimeline(timetable: Timetable, zone: string): Timeline {
  async function next(after: number): Promise<Slot | undefined> {
    const moment = DateTime.fromMillis(after, { zone });
    const answer = await timetable.next(moment);
    if (answer == null) return undefined;
    const call = `The timetable's next(${moment.toISO()})`;
    const slot = readSlot(answer, call);
    if (slot.start > after) return slot;
    throw new Error(
      `${call} gave a run that starts at ${answer.start.toISO()}. It must start later than that.`,
    );
  }

  // The author only says what comes next, so look back ever further for a due slot, then close in on the last.
  async function lastDue(moment: number): Promise<Slot | undefined> {
    const dueAfter = async (after: number): Promise<Slot | undefined> => {
      const slot = await next(after);
      return slot && slot.runAt <= moment ? slot : undefined;
    };
    let found: Slot | undefined;
    let noneAfter = moment;
    for (let distance = 1000; !found; distance *= 2) {
      if (noneAfter <= DAWN) return undefined;
      const after = Math.max(moment - distance, DAWN);
      found = await dueAfter(after);
      if (!found) noneAfter = after;
    }
    while (found.start < noneAfter) {
      const middle = Math.floor((found.start + noneAfter) / 2);
      const later = await dueAfter(middle);
      if (later) found = later;
      else noneAfter = middle;
    }
    return found;
  }

  async function manual(logicalDate: number): Promise<Pick<Slot, "start" | "end">> {
    if (!timetable.manualInterval)
      return (await lastDue(logicalDate)) ?? { start: logicalDate, end: logicalDate };
    const moment = DateTime.fromMillis(logicalDate, { zone });
    return readSlot(
      await timetable.manualInterval(moment),
      `The timetable's manualInterval(${moment.toISO()})`,
    );
  }

  return { next, lastDue, manual };
}
