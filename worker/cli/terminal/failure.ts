import { harmlessLines } from "./harmless.ts";

export const EXIT_FAILURE = 1;
export const EXIT_USAGE = 2;

/** Arguments that don't go together. */
export class UsageError extends Error {}

/** The message, and on lines of their own PostgreSQL's detail and hint. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // A refused connection has its reasons only in `errors`.
  if (error instanceof AggregateError && error.message === "") return explain(error.errors[0]);
  const { message, detail, hint } = error as Error & { detail?: string; hint?: string };
  return [message, detail, hint && `hint: ${hint}`].filter(Boolean).join("\n");
}

/** Only a fault in Millrace itself gets a stack trace unasked. */
export function reportFailure(error: unknown, isVerbose: boolean): void {
  console.error(`error: ${harmlessLines(explain(error))}`);
  if (isVerbose || error instanceof TypeError || error instanceof ReferenceError) console.error(error);
  process.exitCode = error instanceof UsageError ? EXIT_USAGE : EXIT_FAILURE;
}
