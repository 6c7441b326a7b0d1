// Splits CSV into rows, at the separator that the file turns out to use.
import { CsvError, parse } from "csv-parse/sync";
import { CalendarFileError } from "./days.ts";
import { isMeantAsDate, readSpelling } from "./spellings.ts";

export interface Row {
  /** Where it starts. */
  line: number;
  cells: string[];
}

const SEPARATORS = [",", ";", "\t", "|"];
const SAMPLE_ROWS = 100;
const MOST_ROWS = 60_000;
const MOST_COLUMNS = 200;
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t ]*$/im;
const UNCLOSED_QUOTE = 'A quotation mark (") opens a cell and is not closed at its end.';

function isComment(cells: string[]): boolean {
  return /^# /.test(cells[0] ?? "") && !cells.some(readSpelling);
}

/** The rows that hold anything, as far as they can be read, and the line of the one that can't. */
function split(text: string, delimiter: string, mostRows?: number): { rows: Row[]; brokenLine?: number } {
  const rows: Row[] = [];
  let linesRead = 0;
  let blankLinesRead = 0;
  const nextLine = (blankLines: number): number => linesRead + blankLines - blankLinesRead + 1;
  try {
    parse(text, {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      // With tabs between the cells, trimming would swallow the empty ones.
      trim: delimiter !== "\t",
      to: mostRows,
      on_record: (record: string[], { lines, empty_lines }) => {
        const cells = record.map((cell) => cell.trim());
        if (cells.some(Boolean) && !isComment(cells)) rows.push({ line: nextLine(empty_lines), cells });
        [linesRead, blankLinesRead] = [lines, empty_lines];
        return record;
      },
    });
    return { rows };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return { rows, brokenLine: nextLine(Number(error.empty_lines)) };
  }
}

/** The one that sets the most dates apart. Failed dates decide a tie, so that the message is about them. */
function findSeparator(text: string): string {
  const scores = SEPARATORS.map((separator) => {
    const { rows } = split(text, separator, SAMPLE_ROWS);
    const dated = rows.filter(({ cells }) => cells.some(readSpelling));
    const attempted = rows.filter(({ cells }) => cells.length > 1 && cells.some(isMeantAsDate));
    return dated.length * SAMPLE_ROWS + attempted.length;
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))] ?? ",";
}

/** A stray quotation mark and a later one make one cell of all the rows between them. */
function swallowsRows(cell: string, separator: string): boolean {
  const laterLines = cell.split("\n").slice(1);
  return laterLines.some((line) => line.includes(separator) && line.split(separator).some(readSpelling));
}

export function readRows(file: string): { rows: Row[]; separator: string } {
  // A sheet may be saved with a million rows of nothing but separators.
  const text = file.replace(SEPARATOR_LINE, "").replace(/^[,;\t| ]+$/gm, "");
  if ((text.match(/^./gm)?.length ?? 0) > MOST_ROWS)
    throw new CalendarFileError(`The file has more than ${MOST_ROWS} rows.`);
  const separator = SEPARATOR_LINE.exec(file)?.[1] ?? findSeparator(text);
  const { rows, brokenLine } = split(text, separator);
  for (const { line, cells } of rows) {
    if (cells.findLastIndex(Boolean) >= MOST_COLUMNS)
      throw new CalendarFileError(`The row has more than ${MOST_COLUMNS} columns.`, line);
    if (cells.some((cell) => swallowsRows(cell, separator)))
      throw new CalendarFileError(UNCLOSED_QUOTE, line);
  }
  if (brokenLine !== undefined) throw new CalendarFileError(UNCLOSED_QUOTE, brokenLine);
  return { rows, separator };
}
