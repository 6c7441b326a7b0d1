// From what a database wrote to JavaScript's values. A number that would be changed stays text.
import { parseJson } from "../../index.ts";
import type { Cell, Column } from "./drivers/driver.ts";

export function toValue(cell: Cell, column: Column | undefined): unknown {
  if (typeof cell !== "string") return cell;
  switch (column?.kind) {
    case "integer":
      return Number.isSafeInteger(Number(cell)) ? Number(cell) : cell;
    case "float":
      return Number.isFinite(Number(cell)) ? Number(cell) : cell;
    case "boolean":
      return cell === "t";
    case "json":
      return parseJson(cell, { hasDecimals: true });
    default:
      return cell;
  }
}

/** An XCom has no bytes, so they become base64. */
export function storable(value: unknown): unknown {
  return Buffer.isBuffer(value) ? value.toString("base64") : value;
}

export function sizeOf(row: Cell[]): number {
  return row.reduce((size, cell) => size + (cell?.length ?? 0) + 4, 0);
}

export function toObjects(names: string[], records: unknown[][]): Record<string, unknown>[] {
  const twice = names.find((name, at) => names.indexOf(name) < at);
  if (twice !== undefined) throw new Error(`Two columns are called "${twice}". Rename one with AS.`);
  return records.map((record) => Object.fromEntries(names.map((name, at) => [name, record[at]])));
}

/** As in Python, where 0, "" and NULL are false. Takes the column, since a decimal's zero is text. */
export function isTrue(cell: Cell | undefined, column: Column | undefined): boolean {
  if (column?.kind === "decimal" || column?.kind === "bits") return Number(cell ?? 0) !== 0;
  const value = toValue(cell ?? null, column);
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}
