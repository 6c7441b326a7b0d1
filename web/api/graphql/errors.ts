import pg from "pg";
import type { Logger } from "pino";
import { isSafeError } from "postgraphile/grafast";
import { GraphQLError } from "postgraphile/graphql";
import { CalendarFileError } from "../../../db/client/calendars/index.ts";
import { isTransient, isUnreachable, NOT_LOGGED_IN, UNIQUE_VIOLATION } from "../../../db/client/errors.ts";
import { ArchiveError } from "../../../db/client/read-log.ts";
import { SecretsError } from "../../../db/client/secrets/index.ts";

export type ErrorCode =
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "NOT_FOUND"
  | "CONFLICT"
  | "BAD_USER_INPUT"
  | "BAD_REQUEST"
  | "LIMIT_EXCEEDED"
  | "TIMEOUT"
  | "UNAVAILABLE"
  | "INTERNAL";

/** The SQLSTATEs whose messages are meant for the caller. The first match decides. */
const codes: [prefixes: string[], code: ErrorCode][] = [
  [[NOT_LOGGED_IN], "UNAUTHENTICATED"],
  [["42501"], "FORBIDDEN"],
  [["P0002"], "NOT_FOUND"],
  [[UNIQUE_VIOLATION, "55", "40"], "CONFLICT"],
  [["22", "23514", "0A", "P0001"], "BAD_USER_INPUT"],
  [["54"], "LIMIT_EXCEEDED"],
];

export function refusal(code: ErrorCode, message: string, hint?: string, sqlState?: string): GraphQLError {
  return new GraphQLError(message, {
    extensions: { code, ...(hint && { hint }), ...(sqlState && { sqlState }) },
  });
}

function fromDatabase({
  code: sqlState = "",
  message,
  hint,
}: {
  code?: string;
  message: string;
  hint?: string;
}): GraphQLError | undefined {
  if (/0x00|unsupported Unicode escape/.test(message) && ["22021", "22P05"].includes(sqlState)) {
    return refusal("BAD_USER_INPUT", "Text can't contain the NUL character (\\u0000)", undefined, sqlState);
  }
  const [, code] = codes.find(([prefixes]) => prefixes.some((prefix) => sqlState.startsWith(prefix))) ?? [];
  return code && refusal(code, message, hint, sqlState);
}

function explain(cause: unknown, log: Logger): GraphQLError {
  if (cause instanceof GraphQLError && cause.extensions.code) return cause;
  if (cause instanceof ArchiveError) return refusal("UNAVAILABLE", cause.message);
  // With a path it comes from the answer, not from the request.
  if (cause instanceof GraphQLError && !cause.path) return refusal("BAD_USER_INPUT", cause.message);
  if (cause instanceof Error && isSafeError(cause)) return refusal("BAD_USER_INPUT", cause.message);
  if (cause instanceof RangeError && cause.message.includes("call stack")) {
    return refusal("LIMIT_EXCEEDED", "The request is nested too deeply");
  }
  const told =
    (cause instanceof pg.DatabaseError ||
      cause instanceof SecretsError ||
      cause instanceof CalendarFileError) &&
    fromDatabase(cause);
  if (told) return told;
  log.error({ err: cause }, "Could not answer a GraphQL request");
  return isUnreachable(cause) || (cause instanceof pg.DatabaseError && isTransient(cause))
    ? refusal("UNAVAILABLE", "The database can't be reached", "Try again in a moment.")
    : refusal("INTERNAL", "Something went wrong in the server", "The webserver's log has the cause.");
}

/** Errors as a caller may see them. One that many rows share is reported once. */
export function publicErrors(errors: readonly unknown[], log: Logger): GraphQLError[] {
  const reported = new Set<string>();
  return errors.flatMap((error) => {
    const located = error instanceof GraphQLError ? error : undefined;
    const cause = located?.originalError ?? error;
    const identity = JSON.stringify([located?.locations, String(cause)]);
    if (reported.has(identity)) return [];
    reported.add(identity);
    const { message, extensions } = explain(cause, log);
    const { source, positions, path } = located ?? {};
    // GraphQL's own wrapping says which variable or argument was wrong.
    const wording = cause instanceof GraphQLError && located && !path ? located.message : message;
    return new GraphQLError(wording.slice(0, 2000), { source, positions, path, extensions });
  });
}
