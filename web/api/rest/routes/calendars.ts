import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { call } from "../../../../db/client/call.ts";
import { importCalendarFile } from "../../calendars.ts";
import { Refusal } from "../layer/errors.ts";
import { bool, date, int, json, orNull, string, strings, time } from "../layer/fields.ts";
import { conditionsOf, equals, pattern, range, shapeOf } from "../layer/filters.ts";
import { day, flag, integer, masked, optional, text, updateMask } from "../layer/inputs.ts";
import { list } from "../layer/lists.ts";
import { matching } from "../layer/paths.ts";
import { column, one, resource } from "../layer/resource.ts";
import { getRoute, listRoute, paging, route } from "../layer/route.ts";

const calendars = resource({
  noun: "calendar",
  plural: "calendars",
  from: "(select *, name as calendar from millrace.calendars)",
  fields: {
    name: string("x.name"),
    description: orNull(string("x.description")),
    weekend: json("x.weekend", z.array(z.int())),
    first_day: orNull(date("x.first_day")),
    covers_until: orNull(date("x.covers_until")),
    holidays: int("x.holidays"),
    dag_ids: strings("x.dag_ids"),
    changed_at: time("x.changed_at"),
  },
  order: "x.name",
});

const days = resource({
  noun: "calendar day",
  plural: "days",
  from: "millrace.calendar_days",
  fields: { day: date("x.day"), name: orNull(string("x.name")), is_business_day: bool("x.is_business_day") },
  order: "x.day",
});

const dayFilters = { ...range("day", "x.day", day), is_business_day: equals("x.is_business_day", flag) };

/** Null, which a reply shows for no bound, lifts it. */
const bound = (none: string): z.ZodOptional<z.ZodType<string>> =>
  day
    .nullable()
    .transform((given) => given ?? none)
    .optional();

const settings = z.strictObject({
  name: optional(text),
  description: text
    .nullable()
    .transform((given) => given ?? "")
    .optional(),
  weekend: optional(z.array(integer)).describe("Monday is 1, and Sunday 7. At first [6, 7]."),
  first_day: bound("-infinity"),
  covers_until: bound("infinity"),
});

const importing = { replace: optional(flag), first_day: optional(day), covers_until: optional(day) };
const listing = { name: optional(text), is_business_day: optional(flag) };
const path = "/calendars/{calendar_name}";

export const calendarRoutes = [
  listRoute(
    "/calendars",
    calendars,
    { id: "get_calendars", summary: "List business calendars" },
    { calendar_name_pattern: pattern("x.name") },
  ),
  getRoute(path, calendars, { id: "get_calendar", summary: "Get a calendar" }),
  route("POST /calendars", {
    id: "post_calendar",
    summary: "Create a calendar",
    body: settings.extend({ name: text }),
    status: 201,
    reply: calendars.schema,
    async run({ db, body }) {
      await call(db, "set_calendar", { ...body, must_exist: false });
      return one(db, calendars, { calendar_name: body.name });
    },
  }),
  route(`PATCH ${path}`, {
    id: "patch_calendar",
    summary: "Change the fields of a calendar that are given, or that update_mask names",
    query: updateMask,
    body: settings,
    reply: calendars.schema,
    async run({ db, params, query, body }) {
      const name = params.calendar_name;
      if ((body.name ?? name) !== name)
        throw new Refusal(400, "A calendar can't be renamed. Create another.");
      await call(db, "set_calendar", {
        ...masked(body, query.update_mask, settings.shape),
        name,
        must_exist: true,
      });
      return one(db, calendars, params);
    },
  }),
  route(`DELETE ${path}`, {
    id: "delete_calendar",
    summary: "Delete a calendar that no schedule follows",
    run: async ({ db, params }) => void (await call(db, "delete_calendar", { name: params.calendar_name })),
  }),

  route(`GET ${path}/days`, {
    id: "get_calendar_days",
    summary: "List a calendar's holidays, and the weekend days that are worked",
    query: { ...paging, ...shapeOf(dayFilters) },
    reply: days.listSchema,
    async run({ db, params, query }) {
      await one(db, calendars, params);
      return list(db, days, [...matching(params), ...conditionsOf(dayFilters, query)], query);
    },
  }),
  route(`POST ${path}/days`, {
    id: "import_calendar",
    summary: "Add many days, all or nothing. Creates the calendar if need be",
    body: z.strictObject({ days: z.array(z.strictObject({ day, ...listing })), ...importing }),
    reply: calendars.schema,
    async run({ db, params, body }) {
      await call(db, "import_calendar", {
        ...body,
        name: params.calendar_name,
        days: JSON.stringify(body.days),
      });
      return one(db, calendars, params);
    },
  }),
  route(`POST ${path}/import`, {
    id: "import_calendar_file",
    summary: "Add the days of a CSV or iCalendar file, all or nothing. Creates the calendar if need be",
    body: z.strictObject({
      base64: z.string().describe("The file's bytes."),
      encoding: optional(text).describe("Such as shift_jis or windows-1252. By default utf-8."),
      date_order: optional(z.enum(["dmy", "mdy", "ymd"])),
      date_column: optional(text),
      until_year: optional(integer),
      dry_run: optional(flag),
      ...importing,
    }),
    reply: z
      .strictObject({ days: z.array(days.schema), total_entries: z.int(), remarks: z.array(z.string()) })
      .openapi("CalendarImport"),
    async run({ db, params, body }) {
      const upload = {
        name: params.calendar_name,
        base64: body.base64,
        encoding: body.encoding,
        dateOrder: body.date_order,
        dateColumn: body.date_column,
        untilYear: body.until_year,
        replace: body.replace,
        firstDay: body.first_day,
        coversUntil: body.covers_until,
        dryRun: body.dry_run,
      };
      const imported = await importCalendarFile(db, upload, (option) => option.replace("-", "_"));
      return JSON.stringify({
        days: imported.days.map((each) => ({ ...each, is_business_day: each.is_business_day ?? false })),
        total_entries: imported.days.length,
        remarks: imported.remarks,
      });
    },
  }),
  route(`PUT ${path}/days/{day}`, {
    id: "put_calendar_day",
    summary: "List a day as a holiday, or as a weekend day that is worked",
    body: z.strictObject(listing),
    reply: days.schema,
    async run({ db, params, body }) {
      await call(db, "set_calendar_day", { calendar: params.calendar_name, day: params.day, ...body });
      return one(db, days, params);
    },
  }),
  route(`DELETE ${path}/days/{day}`, {
    id: "delete_calendar_day",
    summary: "Take a day off a calendar's list",
    run: async ({ db, params: { calendar_name, day } }) =>
      void (await call(db, "delete_calendar_day", { calendar: calendar_name, day })),
  }),

  route(`GET ${path}/isBusinessDay`, {
    id: "is_business_day",
    summary: "Say whether a day is worked",
    query: { day },
    reply: z.strictObject({ is_business_day: z.boolean() }),
    async run({ db, params, query }) {
      const is_business_day = await call(db, "is_business_day", { calendar: params.calendar_name, ...query });
      return JSON.stringify({ is_business_day });
    },
  }),
  route(`GET ${path}/addBusinessDays`, {
    id: "add_business_days",
    summary: "Find the business day that is so many after a day, or before it",
    query: { day, days: integer },
    reply: z.strictObject({ day: z.iso.date() }),
    async run({ db, params, query }) {
      const found = sql`millrace.add_business_days(${params.calendar_name}, ${query.day}, ${query.days})`;
      const [reply] = await column<string>(db, sql`select json_build_object('day', ${found})::text`);
      return reply;
    },
  }),
];
