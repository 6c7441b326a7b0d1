import { Info } from "luxon";
import { DAY } from "./firings.ts";

/** A zone's offsets from UTC, in milliseconds, on both sides of `at`. They are equal when nothing changes. */
export interface ClockChange {
  at: number;
  offsetBefore: number;
  offsetAfter: number;
}

/** How far either way from a moment its ClockChange describes the zone. */
export const REACH = 1.5 * DAY;

function findChange(zoneName: string, day: number): ClockChange {
  const zone = Info.normalizeZone(zoneName);
  const offset = (moment: number): number => Math.round(zone.offset(moment) * 60) * 1000;
  let [early, late] = [(day - 2) * DAY, (day + 3) * DAY];
  const [offsetBefore, offsetAfter] = [offset(early), offset(late)];
  while (offsetBefore !== offsetAfter && late - early > 1000) {
    const middle = Math.floor((early + late) / 2000) * 1000;
    if (offset(middle) === offsetBefore) early = middle;
    else late = middle;
  }
  return { at: late, offsetBefore, offsetAfter };
}

/** Finds the clock change near a moment. It keeps the last day's answer, since asking Intl is slow. */
export function clockChanges(zoneName: string): (moment: number) => ClockChange {
  let known: { day: number; change: ClockChange } | undefined;
  return (moment) => {
    const day = Math.floor(moment / DAY);
    if (known?.day !== day) known = { day, change: findChange(zoneName, day) };
    return known.change;
  };
}
