import { call } from "../../../db/client/call.ts";
import type { Db } from "../../../db/client/connect.ts";

export interface LogPage {
  dagId: string;
  runId: string;
  taskId: string;
  mapIndex: number;
  tryNumber: number;
  afterLine: number;
  maxLines: number;
}

export interface LogLine {
  lineNumber: number;
  loggedAt: string;
  line: string;
}

export async function readLog(db: Db, page: LogPage): Promise<LogLine[]> {
  const rows = await call(db, "read_log", {
    dag_id: page.dagId,
    run_id: page.runId,
    task_id: page.taskId,
    map_index: page.mapIndex,
    try_number: page.tryNumber,
    after_line: page.afterLine,
    max_lines: page.maxLines,
  });
  return rows.map((row) => ({
    lineNumber: row.line_number!,
    // Spelt as PostgreSQL spells every other Datetime.
    loggedAt: row.logged_at!.toISOString().replace("Z", "000+00:00"),
    line: row.line!,
  }));
}
