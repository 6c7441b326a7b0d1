import type { Command } from "commander";
import { addFileCommands } from "./calendars/files.ts";
import { type Calendar, describeCoverage, findCalendar, listDays } from "./calendars/lookups.ts";
import { type CoverageOptions, day, weekend, weekendNames, withCoverageOptions } from "./calendars/values.ts";
import { withSession } from "./database/session.ts";
import { integerFrom } from "./input/values.ts";
import { confirm, yesOption, type YesOptions } from "./terminal/confirm.ts";
import { isForPrograms, type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { count, remark, say } from "./terminal/streams.ts";

interface SetOptions extends CoverageOptions {
  weekend?: number[];
  description?: string;
}

function list(options: OutputOptions): Promise<void> {
  return withSession(async (session) => {
    const calendars = await session.rows<Calendar>("select * from millrace.calendars order by name");
    await printRows(
      isForPrograms(options)
        ? calendars
        : calendars.map((one) => ({ ...one, weekend: weekendNames(one.weekend) })),
      options,
      ["name", "weekend", "holidays", "first_day", "covers_until", "dag_ids", "description"],
    );
  });
}

function show(name: string, options: OutputOptions & { year?: number }): Promise<void> {
  return withSession(async (session) => {
    const calendar = await findCalendar(session, name);
    await printRows(await listDays(session, name, options.year), options);
    remark(`Weekend: ${weekendNames(calendar.weekend).join(", ") || "none"}. ${describeCoverage(calendar)}`);
  });
}

function set(name: string, options: SetOptions): Promise<void> {
  return withSession(async (session) => {
    await session.call("set_calendar", {
      name,
      weekend: options.weekend,
      description: options.description,
      first_day: options.firstDay,
      covers_until: options.coversUntil,
    });
    say(`Calendar ${name} set`);
  });
}

function deleteCalendar(name: string, options: YesOptions): Promise<void> {
  return withSession(async (session) => {
    await findCalendar(session, name);
    const days = await listDays(session, name);
    await confirm(options, `Delete the calendar ${name} with its ${count(days.length, "day")}?`);
    await session.call("delete_calendar", { name });
    say(`Calendar ${name} deleted`);
  });
}

function addDay(
  calendar: string,
  day: string,
  name: string | undefined,
  { businessDay }: { businessDay?: boolean },
): Promise<void> {
  return withSession(async (session) => {
    await session.call("set_calendar_day", { calendar, day, name, is_business_day: businessDay });
    say(`${day} is a ${businessDay ? "business day" : "holiday"} in ${calendar}`);
  });
}

export function registerCalendars(program: Command): void {
  const calendars = program.command("calendars").description("Manage business calendars and their holidays");

  calendars.command("list").description("List the calendars").addOption(outputOption()).action(list);

  calendars
    .command("show <calendar>")
    .description("List a calendar's holidays, and the weekend days that are worked")
    .option("--year <year>", "only this year's", integerFrom(1))
    .addOption(outputOption())
    .action(show);

  withCoverageOptions(calendars.command("set <calendar>"))
    .description("Create a calendar, or change what the flags name")
    .option("--weekend <days>", "such as fri,sat, or none (at first: sat,sun)", weekend)
    .option("--description <text>", "an empty one removes it")
    .action(set);

  calendars
    .command("delete <calendar>")
    .description("Delete a calendar that no schedule follows")
    .addOption(yesOption())
    .action(deleteCalendar);

  calendars
    .command("add-day <calendar>")
    .description("List a day as a holiday")
    .argument("<day>", "such as 2027-12-31", day)
    .argument("[name]")
    .option("--business-day", "instead as a day that is worked, even on a weekend")
    .action(addDay);

  calendars
    .command("remove-day <calendar>")
    .description("Take a day off the list, so that its day of the week decides")
    .argument("<day>", "such as 2027-12-31", day)
    .action(async (calendar: string, day: string) => {
      await withSession((session) => session.call("delete_calendar_day", { calendar, day }));
      say(`${day} removed from ${calendar}`);
    });

  addFileCommands(calendars);
}
