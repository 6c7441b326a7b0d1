import { Option } from "commander";
import stringWidth from "string-width";
import { UsageError } from "./failure.ts";
import { harmless } from "./harmless.ts";

const FORMATS = ["table", "json", "yaml", "plain"] as const;
/** A longer value is printed whole, but doesn't widen the other rows. */
const WIDEST_COLUMN = 100;

export type Format = (typeof FORMATS)[number];
export type Row = Record<string, unknown>;

export interface OutputOptions {
  output: Format;
}

export function outputOption(): Option {
  return new Option("-o, --output <format>", "how to print the result").choices(FORMATS).default("table");
}

function cellText(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "string") return harmless(value);
  const isWordList = Array.isArray(value) && value.every((item) => typeof item === "string");
  return harmless(isWordList ? value.join(",") : JSON.stringify(value));
}

export function formatTable(rows: Row[], format: "table" | "plain" = "table"): string {
  const names = Object.keys(rows[0] ?? {});
  const gap = format === "plain" ? "-" : "";
  const lines = [names, ...rows.map((row) => names.map((name) => cellText(row[name]) || gap))].map((line) =>
    line.map((text) => ({ text, width: stringWidth(text) })),
  );
  const widths = names.map((_, column) =>
    Math.min(
      WIDEST_COLUMN,
      lines.reduce((widest, line) => Math.max(widest, line[column]?.width ?? 0), 0),
    ),
  );
  const printed = lines.map((line) =>
    line
      .map(({ text, width }, column) => text + " ".repeat(Math.max(0, (widths[column] ?? 0) - width)))
      .join(format === "table" ? " | " : "  ")
      .trimEnd(),
  );
  if (format === "table") printed.splice(1, 0, widths.map((width) => "=".repeat(width)).join("=+="));
  return printed.join("\n");
}

async function formatRows(rows: Row[], format: Format): Promise<string> {
  if (format === "json") return harmless(JSON.stringify(rows));
  if (format === "yaml") return (await import("./yaml.ts")).toYaml(rows);
  return rows.length === 0 ? "No data found" : formatTable(rows, format);
}

function pick(rows: Row[], columns: string[]): Row[] {
  return rows.map((row) => Object.fromEntries(columns.map((name) => [name, row[name]])));
}

export function isForPrograms({ output }: OutputOptions): boolean {
  return output === "json" || output === "yaml";
}

/** Tables show only the `brief` columns, if those are given. JSON and YAML have them all. */
export async function printRows(rows: Row[], options: OutputOptions, brief?: string[]): Promise<void> {
  const shown = brief && !isForPrograms(options) ? pick(rows, brief) : rows;
  process.stdout.write(`${await formatRows(shown, options.output)}\n`);
}

/** The `brief` columns, and those `optional` ones that have a value in some row. */
export function withFilled(rows: Row[], brief: string[], optional: string[]): string[] {
  return [...brief, ...optional.filter((name) => rows.some((row) => cellText(row[name]) !== ""))];
}

/** One wide row, which people read better turned on its side. */
export function printDetails(row: Row, options: OutputOptions): Promise<void> {
  if (isForPrograms(options)) return printRows([row], options);
  const properties = Object.entries(row).map(([name, value]) => ({
    property_name: name,
    property_value: value,
  }));
  return printRows(properties, options);
}

/** For `--columns`, which decides in every format. */
export function chooseColumns(rows: Row[], columns: string[] | undefined): Row[] {
  if (!columns || !rows[0]) return rows;
  const known = Object.keys(rows[0]);
  const unknown = columns.find((name) => !known.includes(name));
  if (unknown) throw new UsageError(`There is no column '${unknown}'. There are: ${known.join(", ")}.`);
  return pick(rows, columns);
}
