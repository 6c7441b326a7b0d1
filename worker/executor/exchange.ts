import type pg from "pg";
import type { ExecutorConfig } from "../sdk/options.ts";
import { describeChunk } from "./log-buffer.ts";
import { isResult, type Progress, type Report, type Result } from "./outbox.ts";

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
  briefs: string | null;
  busy_runs: string[];
  revoked: string[];
  next_cursor: number[] | null;
  call_again: boolean;
  made_way: boolean;
  wake_in_ms: number | null;
}

/** Values and logs go beside the JSON that describes them: see text_at(). */
class Texts {
  readonly #parts: string[] = [];
  #length = 0;

  add(text: string): { start: number; length: number } {
    const place = { start: this.#length, length: Buffer.byteLength(text) };
    this.#parts.push(text);
    this.#length += place.length;
    return place;
  }

  toBuffer(): Buffer {
    const bytes = Buffer.allocUnsafe(this.#length);
    this.#parts.reduce((start, text) => start + bytes.write(text, start), 0);
    return bytes;
  }
}

function describeProgress({ token, chunk, rendered }: Progress, texts: Texts): object {
  if (!chunk) return { token, rendered };
  const { firstLine, lines, ages } = describeChunk(chunk);
  return { token, rendered, firstLine, ages: `{${ages.join()}}`, ...texts.add(lines) };
}

function describeResult({ token, outcome }: Result, texts: Texts): object {
  if (outcome.state !== "success" || outcome.value === undefined) return { token, ...outcome };
  return { token, ...outcome, value: undefined, ...texts.add(outcome.value) };
}

function claimsIn({ claims, briefs }: Row): Claim[] {
  for (const [index, brief] of (briefs?.split("\x1e") ?? []).entries()) claims![index]!.brief = brief;
  return claims ?? [];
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
  const texts = new Texts();
  const { rows } = await pool.query<Row>({
    name: "exchange",
    text: "select * from millrace_engine.exchange($1, $2, $3, $4, $5, $6, $7, $8, $9)",
    values: [
      session.workerKey,
      session.epoch,
      progress.length > 0 ? JSON.stringify(progress.map((report) => describeProgress(report, texts))) : null,
      results.length > 0 ? JSON.stringify(results.map((result) => describeResult(result, texts))) : null,
      [...new Set(results.map((result) => result.runKey))],
      results.every((result) => result.postponements < 3),
      freeSlots,
      session.laneCursor,
      texts.toBuffer(),
    ],
  });
  const [row] = rows as [Row];
  session.laneCursor = row.next_cursor;
  return {
    claims: claimsIn(row),
    busyRuns: new Set(row.busy_runs.map(Number)),
    revoked: row.revoked.map(Number),
    callAgain: row.call_again,
    madeWay: row.made_way,
    wakeInMs: row.wake_in_ms,
  };
}
