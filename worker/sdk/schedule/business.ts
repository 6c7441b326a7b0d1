// Schedules that follow a business calendar. Only plain data is made here; compile-business.ts checks it.

export interface BusinessDayOptions {
  /** Only on these business days of the month: 1 is the first, and -1 or "last" the last. */
  nth?: number | "last" | readonly (number | "last")[];
  /** Moves a firing that falls on a day off to the business day before or after it. Default: it is left out. */
  shift?: "before" | "after";
}

export interface BusinessSchedule {
  readonly kind: "businessDays";
  readonly calendar: string;
  readonly cron: string | readonly string[];
  readonly options: BusinessDayOptions;
}

/** Fires on a cron text, on the business days of a calendar in the database. Days are those of the DAG's zone. */
export function businessDays(
  calendar: string,
  cron: string | readonly string[],
  options: BusinessDayOptions = {},
): BusinessSchedule {
  return { kind: "businessDays", calendar, cron, options };
}
