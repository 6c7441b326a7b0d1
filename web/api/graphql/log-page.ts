import { CompiledQuery } from "kysely";
import { type LogLine, type LogPage, readLog as readLines } from "../../../db/client/read-log.ts";
import type { Caller } from "./caller.ts";

export type { LogLine, LogPage };

export async function readLog(caller: Caller, page: LogPage): Promise<LogLine[]> {
  const lines = await readLines(
    // Grafast drops a default of 0.
    { ...page, afterLine: page.afterLine ?? 0 },
    (text, values) => caller.act(async (db) => (await db.executeQuery(CompiledQuery.raw(text, values))).rows),
    caller.services.readArchive,
  );
  // Spelt as PostgreSQL spells every other Datetime.
  return lines.map((line) => ({ ...line, loggedAt: line.loggedAt.replace("Z", "+00:00") }));
}
