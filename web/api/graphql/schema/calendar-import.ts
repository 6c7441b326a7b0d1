import { context, type FieldArgs, sideEffect, type Step } from "postgraphile/grafast";
import { extendSchema, gql } from "postgraphile/utils";
import { type CalendarUpload, importCalendarFile } from "../../calendars.ts";
import type { Caller } from "../caller.ts";

const typeDefs = gql`
  "How to read 01/02/2031, where the file doesn't settle it."
  enum DateOrder {
    dmy
    mdy
    ymd
  }

  type ImportedDay {
    day: Date!
    name: String
    isBusinessDay: Boolean!
  }

  type CalendarImport {
    "How many days the file lists."
    count: Int!
    "In order, and each once."
    days: [ImportedDay!]!
    "What was decided for you, in a sentence each."
    remarks: [String!]!
  }

  extend type Mutation {
    "Adds the days of a CSV or iCalendar file to a calendar, all or none. Creates the calendar if need be."
    importCalendarFile(
      name: String!
      "The file's bytes."
      base64: String!
      "Such as shift_jis or windows-1252. By default utf-8."
      encoding: String
      dateOrder: DateOrder
      "The heading or the number, from 1, of the column to take where several hold dates."
      dateColumn: String
      "The last year in which an iCalendar rule without an end repeats."
      untilYear: Int
      "Drops the days that the calendar lists now."
      replace: Boolean
      firstDay: Date
      coversUntil: Date
      "Checks everything, and changes nothing."
      dryRun: Boolean
    ): CalendarImport
  }
`;

async function importFile(caller: Caller, args: object, spell: (option: string) => string): Promise<unknown> {
  const upload = Object.fromEntries(
    Object.entries(args).filter(([, value]) => value != null),
  ) as CalendarUpload;
  const { days, remarks } = await caller.act((db) => importCalendarFile(db, upload, spell));
  return {
    count: days.length,
    days: days.map(({ day, name, is_business_day }) => ({
      day,
      name,
      isBusinessDay: is_business_day ?? false,
    })),
    remarks,
  };
}

export const calendarImport = extendSchema(({ inflection }) => {
  const plan = (_root: Step, args: FieldArgs): Step =>
    sideEffect([context().get("caller"), args.getRaw()], ([caller, upload]) =>
      importFile(caller, upload as object, (option) => inflection.camelCase(option)),
    );
  return { typeDefs, objects: { Mutation: { plans: { importCalendarFile: plan } } } };
}, "MillraceCalendarImportPlugin");
