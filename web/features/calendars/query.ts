import { graphql, type ResultOf } from "@/data/graphql.ts";

export const CalendarFields = graphql(`
  fragment CalendarFields on Calendar {
    name
    description
    weekend
    firstDay
    coversUntil
    holidays
    dagIds
  }
`);

export type Calendar = ResultOf<typeof CalendarFields>;
