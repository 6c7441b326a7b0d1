import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { GraphQLError } from "postgraphile/graphql";
import { limitBody } from "../body-limit.ts";
import { actorOf } from "../credentials.ts";
import { type ErrorCode, refusal } from "./errors.ts";
import { keepDigits } from "./numbers.ts";
import { explorer } from "./explorer.ts";
import { limits } from "./limits.ts";
import { answer, type Prepare } from "./operation.ts";

type Exchange = Context<{ Bindings: HttpBindings }>;

const statuses: Partial<Record<ErrorCode, ContentfulStatusCode>> = { UNAUTHENTICATED: 401, UNAVAILABLE: 503 };

function refuse(c: Context, status: ContentfulStatusCode, message: string, hint?: string): Response {
  return c.json(
    { errors: [refusal(status === 413 ? "LIMIT_EXCEEDED" : "BAD_REQUEST", message, hint)] },
    status,
  );
}

function statusOf([error]: readonly GraphQLError[]): ContentfulStatusCode {
  return statuses[error?.extensions.code as ErrorCode] ?? 400;
}

export function createHttpApp(prepare: Prepare, baseUrl: string): Hono<{ Bindings: HttpBindings }> {
  async function respond(c: Exchange, read: () => unknown): Promise<Response> {
    c.header("Cache-Control", "no-store");
    let request: unknown;
    try {
      request = await read();
    } catch (error) {
      return refuse(c, 400, `The request is not JSON in UTF-8: ${(error as Error).message}`);
    }
    const operation = await prepare(actorOf(c.env.incoming, baseUrl, "graphql"), request);
    if (Array.isArray(operation)) {
      if (statusOf(operation) === 401) c.header("WWW-Authenticate", "Bearer");
      return c.json({ errors: operation }, statusOf(operation));
    }
    if (operation.kind === "subscription") {
      return refuse(
        c,
        400,
        "A subscription needs a WebSocket",
        "Connect to this address with a graphql-ws client.",
      );
    }
    if (operation.kind === "mutation" && c.req.method !== "POST") {
      c.header("Allow", "POST");
      return refuse(c, 405, "A mutation must be sent by POST");
    }
    const result = await answer(operation);
    return c.json(result, result.errors && result.data === undefined ? statusOf(result.errors) : 200);
  }

  const tooLarge = `The request is larger than the limit of ${limits.requestBytes / 1024 / 1024} MiB`;
  return new Hono<{ Bindings: HttpBindings }>({ strict: false })
    .get("/graphql", (c, next) => {
      const { query, operationName, variables } = c.req.query();
      if (query === undefined) return next();
      return respond(c, () => ({
        query,
        operationName,
        variables: JSON.parse(variables || "null", keepDigits) as unknown,
      }));
    })
    .route("/graphql", explorer)
    .post(
      "/graphql",
      limitBody(limits.requestBytes, (c) => refuse(c, 413, tooLarge)),
      (c) => {
        // No form on another site can send this type.
        if (!/^application\/json\s*(;|$)/i.test(c.req.header("Content-Type") ?? "")) {
          return refuse(c, 415, "The request's Content-Type must be application/json");
        }
        const decoder = new TextDecoder("utf-8", { fatal: true });
        return respond(c, async (): Promise<unknown> =>
          JSON.parse(decoder.decode(await c.req.arrayBuffer()), keepDigits),
        );
      },
    )
    .all("/graphql", (c) => {
      c.header("Allow", "GET, POST");
      return refuse(c, 405, "Send GraphQL by POST, or a query by GET");
    });
}
