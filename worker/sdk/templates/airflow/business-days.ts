import type { DateTime } from "luxon";
import { Moment } from "../dates/moment.ts";
import { define, type Given } from "../python/functions.ts";
import { asInteger, asText, type Callable, resolve } from "../python/values.ts";
import type { TemplateScope } from "../scope.ts";

/** A date or a time without a zone keeps its day, whatever the DAG's zone. */
function asDay(given: Given): string | DateTime {
  const value = resolve(given);
  if (!(value instanceof Moment)) return asText(value);
  return value.type === "datetime" ? value.at : value.format("%F");
}

export function businessDayMacros(scope: TemplateScope): Record<string, Callable> {
  return {
    is_business_day: define("calendar day", (calendar, day) =>
      scope.isBusinessDay(asText(calendar), asDay(day)),
    ),
    add_business_days: define("calendar day days", (calendar, day, days) =>
      scope.addBusinessDays(asText(calendar), asDay(day), asInteger(days)),
    ),
  };
}
