// Finds the table in a sheet: where it starts, and which columns hold what.
import { CalendarFileError, quoted } from "./days.ts";
import type { Row } from "./rows.ts";
import { isMeantAsDate, isWeekdayName, readSpelling } from "./spellings.ts";

export interface Table {
  /** The titles and the header. */
  above: Row[];
  /** In lower case, with spaces between the words. Empty if there is no header. */
  headings: string[];
  body: Row[];
  dateColumn: number;
}

const DATE_HEADING =
  /^(?:(?:(?:\p{L}+ ?)?date|day|datum|fecha|data|jour|tag|when)s?(?: ?\(.*\))?|.*(?:日付|月日|日期|날짜))$/u;
/** The better match comes first. */
const NAME_HEADINGS = [
  /^(?:holiday ?|event ?)?name$|名称|名前|[日事]名/u,
  /^(?:(?:public |bank )?holiday|summary|subject|title|event|occasion|feiertag|bezeichnung|nom|nombre|nome)$/,
  /^description$/,
];

const HOLIDAY_NAME =
  /(?<!week|business|work|working|of|the) (?:day|eve)$|new year|christmas|\beaster\b|の日$|元日/iu;
const ROWS_COMPARED = 20;

function heading(cell = ""): string {
  return cell
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_]+/g, " ");
}

function width(rows: Row[]): number {
  return rows.reduce((widest, { cells }) => Math.max(widest, cells.findLastIndex(Boolean) + 1), 0);
}

function indexOfLargest(numbers: number[]): number {
  return numbers.indexOf(Math.max(...numbers));
}

function fullestColumn(rows: Row[], holds: (cell: string) => unknown): number | undefined {
  const counts = Array.from(
    { length: width(rows) },
    (_, column) => rows.filter(({ cells }) => cells[column] && holds(cells[column])).length,
  );
  return counts.some(Boolean) ? indexOfLargest(counts) : undefined;
}

function namedColumn(rows: Row[], name: string): number {
  const columns = rows.map(({ cells }) => cells.findIndex((cell) => heading(cell) === heading(name)));
  const column = /^\d{1,3}$/.test(name) ? Number(name) - 1 : columns.find((index) => index >= 0);
  if (column !== undefined && column >= 0 && column < width(rows)) return column;
  throw new CalendarFileError(
    `There is no column ${quoted(name)}. Give --date-column a heading, or a number from 1.`,
  );
}

function findDateColumn(rows: Row[]): number {
  const column = fullestColumn(rows, readSpelling) ?? fullestColumn(rows, isMeantAsDate);
  if (column !== undefined) return column;
  throw new CalendarFileError("The file lists no days. It needs a column of dates, such as 2027-01-31.");
}

/** A lone cell beside an empty date is a holiday that lacks its date, unless something marks it as a title. */
function isTitle({ line, cells }: Row, next: Row | undefined, dateColumn: number): boolean {
  if (cells.filter(Boolean).length > 1) return false;
  const isSetApart = next === undefined || next.line > line + 1;
  return cells[dateColumn] !== "" || isSetApart || /\d{4}|holidays|calendar|一覧/iu.test(cells.join());
}

/** Whether the rest of a row is like a day's, whatever stands in place of its date. */
function isLikeData({ cells }: Row, below: Row[]): boolean {
  return cells.some(
    (cell, column) =>
      cell !== "" &&
      (HOLIDAY_NAME.test(cell) ||
        isWeekdayName(cell) ||
        /^\d{1,3}$/.test(cell) ||
        readSpelling(cell) ||
        below.some((row) => row.cells[column] === cell && row.cells.some(readSpelling))),
  );
}

/** How many rows come before the data. Whatever follows a header is data, and so is an attempt at a date. */
function measureTop(rows: Row[], dateColumn: number): { size: number; header?: Row } {
  const dateOf = (row: Row): string => row.cells[dateColumn] ?? "";
  const before = (isData: (cell: string) => unknown): Row[] => {
    const end = rows.findIndex((row) => isData(dateOf(row)));
    return end < 0 ? rows : rows.slice(0, end);
  };
  const known = before(readSpelling).findLast((row) => DATE_HEADING.test(heading(dateOf(row))));
  if (known) return { size: rows.indexOf(known) + 1, header: known };

  const top = before(isMeantAsDate);
  const size = top.findIndex((row, index) => !isTitle(row, rows[index + 1], dateColumn));
  const header = top[size];
  if (!header) return { size: top.length };
  const isHeader =
    dateOf(header) !== "" && !isLikeData(header, rows.slice(size + 1, size + 1 + ROWS_COMPARED));
  return isHeader ? { size: size + 1, header } : { size };
}

/** A second column may hold the end of a range, or the day on which a holiday is observed. */
function refuseOtherDates({ headings, body, dateColumn }: Table): void {
  const nameColumn = headedNameColumn(headings, dateColumn);
  for (const { line, cells } of body) {
    const days = readSpelling(cells[dateColumn] ?? "")?.days;
    const other = cells.findIndex((cell, column) => {
      const otherDays = column !== nameColumn && column !== dateColumn && cell && readSpelling(cell)?.days;
      return (
        days && otherDays && !Object.values(otherDays).some((day) => day && Object.values(days).includes(day))
      );
    });
    if (other < 0) continue;
    const [left, right] = [Math.min(other, dateColumn) + 1, Math.max(other, dateColumn) + 1];
    throw new CalendarFileError(
      `Columns ${left} and ${right} hold different dates. Choose one with --date-column, or give each day of a range its own row.`,
      line,
    );
  }
}

export function findTable(rows: Row[], dateColumnName: string | undefined): Table {
  const dateColumn = dateColumnName === undefined ? findDateColumn(rows) : namedColumn(rows, dateColumnName);
  const { size, header } = measureTop(rows, dateColumn);
  const table = {
    above: rows.slice(0, size),
    headings: header?.cells.map(heading) ?? [],
    // Lists that were joined end to end repeat their header.
    body: rows.slice(size).filter(({ cells }) => !header || cells[dateColumn] !== header.cells[dateColumn]),
    dateColumn,
  };
  if (dateColumnName === undefined) refuseOtherDates(table);
  return table;
}

function headedNameColumn(headings: string[], dateColumn: number): number | undefined {
  return NAME_HEADINGS.map((form) =>
    headings.findIndex((text, column) => column !== dateColumn && form.test(text)),
  ).find((column) => column >= 0);
}

/** By its heading, or else the column whose words vary the most. */
export function findNameColumn({ headings, body, dateColumn }: Table, taken: number[]): number | undefined {
  const headed = headedNameColumn(headings, dateColumn);
  if (headed !== undefined && !taken.includes(headed)) return headed;
  const variety = Array.from({ length: width(body) }, (_, column) => {
    if (column === dateColumn || taken.includes(column)) return 0;
    const values = [...new Set(body.map(({ cells }) => cells[column] ?? ""))];
    return values.filter((value) => /\p{L}/u.test(value) && !isWeekdayName(value) && !readSpelling(value))
      .length;
  });
  return variety.some(Boolean) ? indexOfLargest(variety) : undefined;
}
