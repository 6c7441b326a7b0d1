// A load can fail for a reason that no file shows: a package that is not installed yet, a service that is down.
// So a file that failed is tried again, less and less often.
const FIRST_DELAY_MS = 10_000;
const LONGEST_DELAY_MS = 600_000;

/** By file name. */
export type Retries = Map<string, { dueAt: number; delayMs: number }>;

export function postponeRetry(retries: Retries, filename: string, wasEdited: boolean): void {
  const previous = wasEdited ? undefined : retries.get(filename);
  const delayMs = previous ? Math.min(previous.delayMs * 2, LONGEST_DELAY_MS) : FIRST_DELAY_MS;
  retries.set(filename, { dueAt: performance.now() + delayMs, delayMs });
}

export function isRetryDue(retries: Retries, filename: string): boolean {
  return (retries.get(filename)?.dueAt ?? 0) <= performance.now();
}
