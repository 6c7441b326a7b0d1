import type { LogLine, LogPart } from "../../../db/client/read-log.ts";

export interface PartContent {
  /** Whose log it is, for those who search the archive itself. */
  source: { dag_id: string; run_id: string; task_id: string; map_index: number; try_number: number };
  lines: LogLine[];
}

/** Each may be done twice. */
export interface LogStore {
  write(part: LogPart, content: PartContent): Promise<void>;
  read(part: LogPart): Promise<LogLine[]>;
  remove(part: LogPart): Promise<void>;
}

/** A line as it is archived, in the field names of Airflow's Elasticsearch handler. */
export interface LogRecord {
  offset: number;
  "@timestamp": string;
  message: string;
}

export function toRecord({ lineNumber, loggedAt, line }: LogLine): LogRecord {
  return { offset: lineNumber, "@timestamp": loggedAt, message: line };
}

export function fromRecord(record: LogRecord): LogLine {
  return { lineNumber: record.offset, loggedAt: record["@timestamp"], line: record.message };
}
