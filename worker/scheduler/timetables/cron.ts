// cron-parser says which times on the wall match. This file says which moments those are, as Airflow does:
//   - a time that comes twice fires at its second pass, or at both if the cron covers every hour;
//   - of the times that a change leaves out, the first fires, later by the length of the gap.
import type { CronExpression } from "cron-parser";
import { parseCron } from "../../sdk/schedule/cron.ts";
import { type ClockChange, clockChanges, REACH } from "./clock-changes.ts";
import { DAY, type Firings, unionOf } from "./firings.ts";

/** No zone has ever moved its clocks by more. */
const LARGEST_CHANGE = 1.25 * DAY;

type Direction = keyof Firings;

/** The nearest moment at which a clock with this fixed offset shows a matching time. */
function match(parser: CronExpression, direction: Direction, moment: number, offset: number): number {
  parser.reset(new Date(moment + offset));
  return (direction === "after" ? parser.next() : parser.prev()).getTime() - offset;
}

/** The nearest firing in a zone that has this one change and no other. */
function nearestFiring(
  parser: CronExpression,
  direction: Direction,
  moment: number,
  change: ClockChange,
): number {
  const { at, offsetBefore, offsetAfter } = change;
  const shift = offsetAfter - offsetBefore;
  if (shift === 0) return match(parser, direction, moment, offsetBefore);

  const coversEveryHour = parser.fields.hour.values.length === 24;
  const oldClockEnd = shift < 0 && !coversEveryHour ? at + shift : at;
  const leftOut = match(parser, "after", at - 1, offsetBefore);
  const madeUp = leftOut < at + shift ? [leftOut] : [];

  if (direction === "after") {
    const onOldClock = match(parser, "after", moment, offsetBefore);
    return Math.min(
      onOldClock < oldClockEnd ? onOldClock : Infinity,
      match(parser, "after", Math.max(moment, at - 1), offsetAfter),
      ...madeUp.filter((firing) => firing > moment),
    );
  }
  const onNewClock = match(parser, "before", moment, offsetAfter);
  return Math.max(
    onNewClock >= at ? onNewClock : -Infinity,
    match(parser, "before", Math.min(moment, oldClockEnd), offsetBefore),
    ...madeUp.filter((firing) => firing < moment),
  );
}

function zonedFirings(parser: CronExpression, zone: string): Firings {
  const changeNear = clockChanges(zone);

  function walk(direction: Direction, moment: number): number {
    const firing = nearestFiring(parser, direction, moment, changeNear(moment));
    if (Math.abs(firing - moment) <= REACH) return firing;
    // That far away the offset may differ, so look again from nearby.
    return walk(direction, firing - Math.sign(firing - moment) * LARGEST_CHANGE);
  }

  return { after: (moment) => walk("after", moment), before: (moment) => walk("before", moment) };
}

export function cronFirings(expressions: string[], zone: string): Firings {
  return unionOf(expressions.flatMap(parseCron).map((parser) => zonedFirings(parser, zone)));
}
