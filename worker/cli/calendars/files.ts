import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import type { CalendarDay, ReadOptions } from "../../../db/client/calendars/days.ts";
import { DATE_ORDERS } from "../../../db/client/calendars/spellings.ts";
import { withSession } from "../database/session.ts";
import { readBytes } from "../input/bytes.ts";
import { integerFrom, oneOf } from "../input/values.ts";
import { explain } from "../terminal/failure.ts";
import { type OutputOptions, outputOption, printRows } from "../terminal/output.ts";
import { count, printText, remark, say } from "../terminal/streams.ts";
import { describeCoverage, findCalendar, listDays } from "./lookups.ts";
import { type CoverageOptions, withCoverageOptions } from "./values.ts";

interface ImportOptions extends ReadOptions, CoverageOptions, OutputOptions {
  replace?: boolean;
  dryRun?: boolean;
}

async function readDays(file: string, options: ReadOptions): Promise<CalendarDay[]> {
  const { readCalendarFile } = await import("../../../db/client/calendars/index.ts");
  try {
    const bytes = await readBytes(file === "-" ? process.stdin : file);
    return readCalendarFile(bytes, { ...options, onRemark: remark });
  } catch (cause) {
    throw new Error(`Nothing was imported from ${file === "-" ? "stdin" : file}. ${explain(cause)}`, {
      cause,
    });
  }
}

async function importFile(name: string, file: string, options: ImportOptions): Promise<void> {
  const days = await readDays(file, options);
  if (options.dryRun) {
    await printRows(
      days.map((day) => ({ ...day, is_business_day: day.is_business_day === true })),
      options,
    );
    return remark("This was a dry run. Nothing was changed.");
  }
  await withSession(async (session) => {
    await session.call("import_calendar", {
      name,
      days: JSON.stringify(days),
      replace: options.replace,
      first_day: options.firstDay,
      covers_until: options.coversUntil,
    });
    say(
      `Imported ${count(days.length, "day")} into ${name}. ${describeCoverage(await findCalendar(session, name))}`,
    );
  });
}

async function exportFile(name: string, file: string): Promise<void> {
  const { writeCalendarFile } = await import("../../../db/client/calendars/write.ts");
  const days = await withSession(async (session) => {
    await findCalendar(session, name);
    return listDays(session, name);
  });
  const text = writeCalendarFile(days);
  if (file === "-") return printText(text.replaceAll("\r\n", "\n").trimEnd());
  writeFileSync(file, text);
  say(`Exported ${count(days.length, "day")} to ${file}`);
}

export function addFileCommands(calendars: Command): void {
  withCoverageOptions(calendars.command("import <calendar> <file>"))
    .description("Add the days of a CSV or iCalendar file, or with - of stdin, all or none")
    .option("--replace", "remove the days that the file doesn't list")
    .option("--encoding <name>", "the file's encoding, such as shift_jis (default: utf-8)")
    .option("--date-order <order>", "how to read 01/02/2027: dmy, mdy or ymd", oneOf(...DATE_ORDERS))
    .option("--date-column <column>", "the heading or number of the column with the dates")
    .option("--until-year <year>", "how far events without an end repeat", integerFrom(1))
    .option("--dry-run", "list the file's days, and change nothing")
    .addOption(outputOption())
    .action(importFile);

  calendars
    .command("export <calendar> <file>")
    .description("Write a calendar's days to a CSV file, or with - to stdout")
    .action(exportFile);
}
