import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Logger } from "pino";
import { describeError } from "../../../db/client/errors.ts";

/** Why someone isn't logged in, in words that they may read. */
export class Refusal extends Error {
  override name = "Refusal";
  readonly status: ContentfulStatusCode;
  readonly retryAfterSeconds: number | undefined;

  constructor(
    status: ContentfulStatusCode,
    message: string,
    options: { cause?: unknown; retryAfterSeconds?: number } = {},
  ) {
    super(message, options);
    this.status = status;
    this.retryAfterSeconds = options.retryAfterSeconds;
  }
}

/** What to tell the caller. The cause goes to the log. */
export function refusalOf(error: Error, log: Logger): Refusal {
  if (error instanceof Refusal) {
    if (error.cause) log.warn(`A login failed: ${messagesOf(error.cause).join(": ")}`);
    return error;
  }
  log.error(`Could not answer a login: ${messagesOf(error).join(": ")}`);
  return new Refusal(503, "Logging in is not possible just now. The webserver's log says why.");
}

/** Only the messages, since the errors' other fields may hold tokens. */
function messagesOf(error: unknown): string[] {
  if (error instanceof Response) return [`${error.url} answered ${error.status}`];
  if (!(error instanceof Error)) return [];
  const code = "error" in error && typeof error.error === "string" ? [error.error] : [];
  return [describeError(error), ...code, ...messagesOf(error.cause)];
}
