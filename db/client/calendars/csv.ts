// A sheet with a row for each day.
import { readDateColumn } from "./date-column.ts";
import { CalendarFileError, type ListedDay, oneLine, quoted, type ReadOptions } from "./days.ts";
import { unescapeFormulas } from "./formulas.ts";
import { findNameColumn, findTable, type Table } from "./layout.ts";
import { readRows, type Row } from "./rows.ts";

const YES = /^(?:true|t|yes|y|1|x|wahr|vrai|○)$/i;
const NO = /^(?:false|f|no|n|0|falsch|faux|×|)$/i;
const BUSINESS_DAY_HEADING = /^(?:(?:is ?)?(?:business|work|working) ?day\??|営業日)$/u;
const HOLIDAY_HEADING = /^(?:is ?holiday\??|holiday\?|holiday flag)$/;

function readFlag({ line, cells }: Row, column: number, { headings }: Table): boolean {
  const cell = cells[column] ?? "";
  if (YES.test(cell) || NO.test(cell)) return YES.test(cell);
  throw new CalendarFileError(
    `${quoted(cell)} under ${quoted(headings[column] ?? "")} is not true or false.`,
    line,
  );
}

/** A list of every day of the year marks its holidays, in a column that may be called just "holiday". */
function findHolidayFlag({ headings, body }: Table): number {
  const holdsFlags = (column: number): boolean =>
    body.some(({ cells }) => YES.test(cells[column] ?? "")) &&
    body.every(({ cells }) => YES.test(cells[column] ?? "") || NO.test(cells[column] ?? ""));
  return headings.findIndex(
    (text, column) => HOLIDAY_HEADING.test(text) || (text === "holiday" && holdsFlags(column)),
  );
}

export function readCsv(text: string, options: ReadOptions): ListedDay[] {
  const { rows, separator } = readRows(text);
  const table = findTable(rows, options.dateColumn);
  const { above, headings, body, dateColumn } = table;
  const days = readDateColumn(
    body.map(({ line, cells }) => ({ line, text: cells[dateColumn] ?? "" })),
    options.dateOrder,
  );
  const holidayColumn = findHolidayFlag(table);
  const businessColumn = headings.findIndex(
    (name, column) => column !== dateColumn && BUSINESS_DAY_HEADING.test(name),
  );
  const nameColumn = findNameColumn(table, [holidayColumn, businessColumn]);
  const columns =
    headings.length || body.reduce((least, { cells }) => Math.min(least, cells.length), Infinity);

  function nameOf({ cells }: Row): string | null {
    if (nameColumn === undefined) return null;
    // Typed by hand, "King, Jr." runs over the end of its row.
    const pieces = cells.slice(nameColumn, nameColumn === columns - 1 ? undefined : nameColumn + 1);
    return unescapeFormulas(oneLine(pieces.filter(Boolean).join(`${separator} `))) || null;
  }

  for (const { line, cells } of above)
    options.onRemark?.(`Line ${line} is taken as a heading: ${quoted(cells.filter(Boolean).join(", "))}`);
  return body.flatMap((row, index) => {
    if (holidayColumn >= 0 && !readFlag(row, holidayColumn, table)) return [];
    const is_business_day = businessColumn >= 0 && readFlag(row, businessColumn, table);
    return { line: row.line, day: days[index] ?? "", name: nameOf(row), is_business_day };
  });
}
