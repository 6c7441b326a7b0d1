// The one reader of task logs, for the CLI, REST and GraphQL. SQL decides who may read, and says what is archived.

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
  /** As 2021-02-27T07:00:00.000000Z. */
  loggedAt: string;
  line: string;
}

/** A stretch of one try's log in an archive. */
export interface LogPart {
  id: string;
  url: string;
  connId: string;
  firstLine: number;
  lastLine: number;
}

export type ReadArchive = (part: LogPart) => Promise<LogLine[]>;

/** Its message is for whoever may read the log. */
export class ArchiveError extends Error {}

const PAGE_QUERY = `
  select line_number as "lineNumber", line, archive::text,
    to_char(logged_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') as "loggedAt"
  from millrace.read_log($1, $2, $3, $4, $5, $6, $7) order by 1`;

async function readPart(part: LogPart, readArchive: ReadArchive | undefined): Promise<LogLine[]> {
  try {
    if (!readArchive) throw new Error("this process has no way to reach it.");
    const lines = await readArchive(part);
    const expected = part.lastLine - part.firstLine + 1;
    if (lines.length === expected) return lines;
    throw new Error(`it has ${lines.length} of its ${expected} lines.`);
  } catch (cause) {
    throw new ArchiveError(`The log archived at ${part.url} can't be read: ${(cause as Error).message}`);
  }
}

/** `query` runs a statement with the reader's own permissions. The archive is asked after it has ended. */
export async function readLog(
  page: LogPage,
  query: (text: string, values: unknown[]) => Promise<unknown[]>,
  readArchive: ReadArchive | undefined,
): Promise<LogLine[]> {
  const { dagId, runId, taskId, tryNumber, mapIndex, afterLine, maxLines } = page;
  const rows = await query(PAGE_QUERY, [dagId, runId, taskId, tryNumber, mapIndex, afterLine, maxLines]);
  const stretches: LogLine[][] = [];
  for (const { archive, ...line } of rows as (LogLine & { archive: string | null })[])
    stretches.push(archive === null ? [line] : await readPart(JSON.parse(archive) as LogPart, readArchive));
  return stretches
    .flat()
    .filter(({ lineNumber }) => lineNumber > afterLine)
    .slice(0, maxLines);
}
