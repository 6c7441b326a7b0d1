import type pg from "pg";
import type { ExecutorConfig } from "../sdk/options.ts";
import { describeChunk } from "./log-buffer.ts";
import { isResult, type Progress, type Report } from "./outbox.ts";

export interface Claim {
  token: number;
  runKey: number;
  versionKey: number;
  needsFreshRunner: boolean;
  /** Set when the task runs in a pod. */
  pod: ExecutorConfig | null;
  timeoutSeconds: number | null;
  /** A try that resumes has used some of its time, and some lines of its log. */
  timeLeftMs: number | null;
  firstLine: number;
  brief: string;
}

export interface Session {
  workerKey: number;
  epoch: number;
  laneCursor: number[] | null;
}

export interface Reply {
  claims: Claim[];
  busyRuns: Set<number>;
  revoked: number[];
  callAgain: boolean;
  /** It got on with a DAG's runs or set blocked tasks aside, which may give a worker nothing to claim. */
  madeWay: boolean;
  /** When a rate next lets a task start. */
  wakeInMs: number | null;
}

interface Row {
  claims: Claim[] | null;
  busy_runs: string[];
  revoked: string[];
  next_cursor: number[] | null;
  call_again: boolean;
  made_way: boolean;
  wake_in_ms: number | null;
}

function describeProgress({ token, chunk, rendered }: Progress): object {
  return { token, rendered, ...(chunk && describeChunk(chunk)) };
}

/** The worker's one round trip. It bypasses `call` to be a prepared statement. */
export async function exchange(
  pool: pg.Pool,
  session: Session,
  reports: Report[],
  freeSlots: number,
): Promise<Reply> {
  const results = reports.filter(isResult);
  const progress = reports.filter((report) => !isResult(report));
  const { rows } = await pool.query<Row>({
    name: "exchange",
    text: "select * from millrace_engine.exchange($1, $2, $3, $4, $5, $6, $7, $8)",
    values: [
      session.workerKey,
      session.epoch,
      progress.length > 0 ? JSON.stringify(progress.map(describeProgress)) : null,
      results.length > 0
        ? JSON.stringify(results.map(({ token, outcome }) => ({ token, ...outcome })))
        : null,
      [...new Set(results.map((result) => result.runKey))],
      results.every((result) => result.postponements < 3),
      freeSlots,
      session.laneCursor,
    ],
  });
  const [row] = rows as [Row];
  session.laneCursor = row.next_cursor;
  return {
    claims: row.claims ?? [],
    busyRuns: new Set(row.busy_runs.map(Number)),
    revoked: row.revoked.map(Number),
    callAgain: row.call_again,
    madeWay: row.made_way,
    wakeInMs: row.wake_in_ms,
  };
}
