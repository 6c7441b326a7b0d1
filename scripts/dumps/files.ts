// What a release leaves behind: fixtures/VERSION.sql.gz, which is pg_dump's output, and VERSION.json.gz.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import manifest from "../../package.json" with { type: "json" };
import type { Views } from "./views.ts";

export const thisVersion = manifest.version;

/** What belongs with a dump, and isn't in it. */
export interface Companion {
  dumpedAt: string;
  memberRole: string;
  /** It was made for this dump, and guards nothing. */
  secretKey: string;
  /** As that release showed them. */
  views: Views;
}

const folder = path.join(import.meta.dirname, "fixtures");
const fileOf = (version: string, format: string): string => path.join(folder, `${version}.${format}.gz`);

export function dumpedVersions(): string[] {
  return readdirSync(folder).flatMap((name) => /^(.+)\.sql\.gz$/.exec(name)?.[1] ?? []);
}

export function writeDump(version: string, format: "sql" | "json", text: string): void {
  writeFileSync(fileOf(version, format), gzipSync(text, { level: 9 }));
}

export function readDump(version: string): Companion & { sql: string } {
  const read = (format: string): string => gunzipSync(readFileSync(fileOf(version, format))).toString();
  return { sql: read("sql"), ...(JSON.parse(read("json")) as Companion) };
}
