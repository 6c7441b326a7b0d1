import type { IncomingMessage, ServerResponse } from "node:http";

export interface Exchange {
  method: string;
  /** Still URL-encoded. */
  path: string;
  query: URLSearchParams;
  body: Buffer;
  request: IncomingMessage;
  response: ServerResponse;
}

/** Thrown to answer with an error in the form that Google's JSON APIs share. */
export class Refusal extends Error {
  code: number;
  reason: string;

  constructor(code: number, reason: string, message: string) {
    super(message);
    this.code = code;
    this.reason = reason;
  }

  toJSON() {
    const { code, reason, message } = this;
    const status = {
      401: "UNAUTHENTICATED",
      403: "PERMISSION_DENIED",
      404: "NOT_FOUND",
      429: "RESOURCE_EXHAUSTED",
    }[code];
    return { error: { code, message, status, errors: [{ domain: "global", reason, message }] } };
  }
}
