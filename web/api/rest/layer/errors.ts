import pg from "pg";
import { CalendarFileError } from "../../../../db/client/calendars/index.ts";
import {
  describeError,
  isTransient,
  isUnreachable,
  NOT_LOGGED_IN,
  UNIQUE_VIOLATION,
} from "../../../../db/client/errors.ts";
import { ArchiveError } from "../../../../db/client/read-log.ts";
import { SecretsError } from "../../../../db/client/secrets/index.ts";

export interface Mistake {
  type: string;
  loc: PropertyKey[];
  msg: string;
}

/** An answer other than success. As in Airflow, a 422 lists the mistakes and the others have a sentence. */
export class Refusal extends Error {
  readonly status: number;
  readonly detail: string | Mistake[];

  constructor(status: number, detail: string | Mistake[]) {
    super(typeof detail === "string" ? detail : detail.map(({ msg }) => msg).join(". "));
    this.status = status;
    this.detail = detail;
  }
}

const statusesOfSqlStates: [prefixes: string[], status: number][] = [
  [[NOT_LOGGED_IN], 401],
  [["42501"], 403],
  [["P0002"], 404],
  [[UNIQUE_VIOLATION, "55000", "55006"], 409],
  [["54"], 413],
  [["22", "23"], 400],
];

/** Undefined for a fault of ours. */
export function refusalFor(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error instanceof ArchiveError) return new Refusal(503, error.message);
  if (error instanceof CalendarFileError) return new Refusal(400, error.message);
  if (isUnreachable(error))
    return new Refusal(503, "The database can't be reached, or is too busy. Try again.");
  if (!(error instanceof pg.DatabaseError || error instanceof SecretsError)) return undefined;
  const [, status] =
    statusesOfSqlStates.find(([prefixes]) => prefixes.some((prefix) => error.code?.startsWith(prefix))) ?? [];
  return status || isTransient(error) ? new Refusal(status ?? 503, describeError(error)) : undefined;
}
