// Expands recurrence rules. ical.js has an iterator too, but it never returns from a rule that matches no day.
import ICAL from "ical.js";
import { RRuleTemporal } from "rrule-temporal";
import { LAST_YEAR } from "./days.ts";
import type { Rule } from "./events.ts";

const PERIODS_IN_A_YEAR: Record<string, number> = { DAILY: 366, WEEKLY: 53, MONTHLY: 12, YEARLY: 1 };
const PARTS = /^(freq|until|count|interval|wkst|by(day|monthday|yearday|weekno|month|setpos))$/;
/** For all the rules of a file, since one that matches nothing takes time and yields no day to count. */
const MOST_PERIODS = 500_000;

export function isEndless(rule: Rule): boolean {
  return rule.until === undefined && rule.count === undefined;
}

/** Gives a function that lists the days of a rule, which is to be used for one file. */
export function ruleExpander(): (rule: Rule, firstDay: string, endlessUntilYear?: number) => string[] {
  let periods = 0;
  return (rule, firstDay, endlessUntilYear = LAST_YEAR) => {
    const perYear = PERIODS_IN_A_YEAR[rule.freq ?? ""];
    if (!perYear) throw new Error("its rule needs a FREQ of DAILY, WEEKLY, MONTHLY or YEARLY");
    const unknown = Object.keys(rule).find((part) => part && !PARTS.test(part));
    if (unknown) throw new Error(`${unknown.toUpperCase()} in its rule is not supported`);

    const { until, ...rest } = rule;
    const lastDay = until ?? `${isEndless(rule) ? endlessUntilYear : LAST_YEAR}-12-31`;
    const line = ICAL.stringify.property(["rrule", {}, "recur", rest], ICAL.design.icalendar, true);
    const days = new RRuleTemporal({
      rruleString: `DTSTART:${firstDay.replaceAll("-", "")}T000000Z\n${line}`,
      maxIterations: MOST_PERIODS,
    })
      .between(new Date(firstDay), new Date(lastDay), true)
      .map((moment) => moment.toPlainDate().toString());

    const reached = days.length === rule.count ? (days.at(-1) ?? lastDay) : lastDay;
    // Weekdays are looked for day by day.
    const steps =
      rule.byday !== undefined && rule.bymonth === undefined && rule.freq !== "WEEKLY" ? 366 : perYear;
    periods += Math.max(days.length, (parseInt(reached) - parseInt(firstDay)) * steps);
    if (periods > MOST_PERIODS)
      throw new Error("the file's rules repeat too often. Give them an earlier end");
    // The first day always counts as one, even if the rule doesn't match it.
    return [...new Set([firstDay, ...days])].slice(0, rule.count || undefined);
  };
}
