// Reads a column of dates as a whole, since one row's 31/12 tells how to read another's 01/02.
import { CalendarFileError, type DateOrder, FIRST_YEAR, LAST_YEAR, quoted } from "./days.ts";
import { DATE_ORDERS, readSpelling, type Spelling } from "./spellings.ts";

export interface DateCell {
  text: string;
  line: number;
}

type SpelledCell = DateCell & Spelling;

const ORDER_NAMES = { dmy: "day first", mdy: "month first", ymd: "year first" };

function whyNoDate(text: string): string {
  if (text === "") return "The row has no date.";
  if (/^\d{5}(\.0+)?$/.test(text))
    return `${quoted(text)} is a spreadsheet's number for a day. Format the column as dates, and save it again.`;
  if (readSpelling(`${text}, 2000`))
    return `${quoted(text)} has no year. If a comma comes before the year, put the date in quotation marks.`;
  return `${quoted(text)} is not a date. Write one day with its year, like 2027-01-31.`;
}

function spell({ text, line }: DateCell): SpelledCell {
  const spelling = readSpelling(text);
  if (!spelling) throw new CalendarFileError(whyNoDate(text), line);
  if (!DATE_ORDERS.some((order) => spelling.days[order]))
    throw new CalendarFileError(`There is no day ${quoted(text)} from ${FIRST_YEAR} to ${LAST_YEAR}.`, line);
  if (spelling.hasTimeOfDay) {
    throw new CalendarFileError(
      `${quoted(text)} has a time of day, so its date may depend on a time zone. Write the date alone.`,
      line,
    );
  }
  return { text, line, ...spelling };
}

/** The orders under which every cell is a day. */
function possibleOrders(cells: SpelledCell[], given: DateOrder | undefined): DateOrder[] {
  let orders = given ? [given] : DATE_ORDERS;
  let reason = `--date-order is ${given}`;
  for (const { text, line, days } of cells) {
    const left = orders.filter((order) => days[order]);
    if (left.length === orders.length) continue;
    if (left.length === 0) {
      const needed = DATE_ORDERS.filter((order) => days[order]).map((order) => ORDER_NAMES[order]);
      throw new CalendarFileError(
        `${quoted(text)} can only be read ${needed.join(" or ")}, but ${reason}.`,
        line,
      );
    }
    orders = left;
    reason = `${quoted(text)} on line ${line} is ${left.map((order) => ORDER_NAMES[order]).join(" or ")}`;
  }
  return orders;
}

export function readDateColumn(column: DateCell[], givenOrder: DateOrder | undefined): string[] {
  const cells = column.map(spell);
  const orders = possibleOrders(cells, givenOrder);
  return cells.map(({ text, line, days, weekday }) => {
    const [day = "", ...others] = new Set(orders.map((order) => days[order]));
    if (others.length > 0) {
      throw new CalendarFileError(
        `${quoted(text)} could be ${[day, ...others].join(" or ")}, and no other row settles it. Give --date-order ${orders.join(" or ")}.`,
        line,
      );
    }
    if (weekday !== undefined && weekday !== new Date(day).getUTCDay())
      throw new CalendarFileError(`${quoted(text)} names the wrong day of the week for ${day}.`, line);
    return day;
  });
}
