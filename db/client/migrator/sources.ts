import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

export interface SqlFile {
  name: string;
  text: string;
  hash: string;
}

/** A function or view. Its name is `schema.object`. */
export interface CodeFile extends SqlFile {
  kind: "function" | "view";
}

const dbFolder = join(import.meta.dirname, "../..");

function readFolder(folder: string): SqlFile[] {
  return readdirSync(join(dbFolder, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".sql") && !path.includes("fixtures"))
    .sort()
    .map((path) => {
      // git may check files out with CRLF, which must not look like another build.
      const text = readFileSync(join(dbFolder, folder, path), "utf8").replaceAll("\r\n", "\n");
      return { name: basename(path, ".sql"), text, hash: createHash("sha256").update(text).digest("hex") };
    });
}

export function readMigrations(): SqlFile[] {
  return readFolder("migrations");
}

/** In an order that satisfies dependencies: views use engine functions, and public functions return views' rows. */
export function readCode(): CodeFile[] {
  const read = (folder: string, schema: string, kind: CodeFile["kind"]): CodeFile[] =>
    readFolder(folder)
      .filter((file) => /^create or replace view /m.test(file.text) === (kind === "view"))
      .map((file) => ({ ...file, name: `${schema}.${file.name}`, kind }));
  const code = [
    ...read("engine", "millrace_engine", "function"),
    ...read("engine", "millrace_engine", "view"),
    ...read("api", "millrace", "view"),
    ...read("api", "millrace", "function"),
  ];
  const twin = code.find((file, index) => code.findIndex((other) => other.name === file.name) < index);
  if (twin) throw new Error(`Two SQL files are named ${twin.name}`);
  return code;
}

/** Raise this with each release that changes SQL, so that an older build refuses the database. */
export const schemaRevision = 1;
