import type { Outcome } from "../sdk/attempt.ts";
import type { LogChunk } from "./log-buffer.ts";

export interface Progress {
  token: number;
  chunk?: LogChunk;
  /** JSON text. */
  rendered?: string;
}

export interface Result {
  token: number;
  runKey: number;
  /** A try that was lost failed through no fault of the task, and counts against `lostWorkerRetries`. */
  outcome: (Outcome & { isLost?: true }) | { state: "unstarted" };
  /** How often it has come back because its run was locked. */
  postponements: number;
}

export type Report = Progress | Result;

const batchLength = 4_000_000;

/** Another worker holds a run for a moment, but someone's psql may hold it for hours. */
const postponementDelaysMs = [0, 0, 5, 20, 50, 100, 250];

export function isResult(report: Report): report is Result {
  return "outcome" in report;
}

function lengthOf(report: Report): number {
  if (!isResult(report)) return 100 + (report.chunk?.lines.length ?? 0) + (report.rendered?.length ?? 0);
  return 100 + (("value" in report.outcome && report.outcome.value?.length) || 0);
}

/** What a worker has yet to tell the database. It is in order, so an attempt's log goes in before its result. */
export class Outbox {
  #reports: Report[] = [];
  #postponed: { result: Result; dueAt: number }[] = [];

  add(report: Report): void {
    // One statement can't write the same row twice.
    if (!isResult(report) && report.rendered !== undefined) {
      this.#reports = this.#reports.filter((other) => other.token !== report.token || !("rendered" in other));
    }
    this.#reports.push(report);
  }

  /** Infinity when it is empty. */
  msUntilDue(): number {
    if (this.#reports.length > 0) return 0;
    const dueAt = this.#postponed.reduce((earliest, entry) => Math.min(earliest, entry.dueAt), Infinity);
    return Math.max(0, dueAt - performance.now());
  }

  take(maxReports: number): Report[] {
    if (this.#postponed.length > 0) {
      const now = performance.now();
      const { due = [], later = [] } = Object.groupBy(this.#postponed, ({ dueAt }) =>
        dueAt <= now ? "due" : "later",
      );
      this.#postponed = later;
      this.#reports = this.#reports.concat(due.map((entry) => entry.result));
    }
    let length = 0;
    const end = this.#reports.findIndex(
      (report, index) => index >= maxReports || ((length += lengthOf(report)) > batchLength && index > 0),
    );
    return this.#reports.splice(0, end < 0 ? Infinity : end);
  }

  putBack(reports: Report[]): void {
    this.#reports = reports.concat(this.#reports);
  }

  postpone(result: Result): void {
    const delayMs =
      postponementDelaysMs[Math.min(result.postponements++, postponementDelaysMs.length - 1)] ?? 0;
    this.#postponed.push({ result, dueAt: performance.now() + delayMs });
  }
}
