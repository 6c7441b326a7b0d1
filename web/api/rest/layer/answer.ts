import type { IncomingMessage } from "node:http";
import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import type { Db } from "../../../../db/client/connect.ts";
import type { WebContext } from "../../context.ts";
import { actorOf } from "../../credentials.ts";
import { Refusal } from "./errors.ts";
import { parseBody, validate } from "./inputs.ts";
import { paramsSchema } from "./paths.ts";
import { column } from "./resource.ts";
import type { Request as RouteRequest, Route } from "./route.ts";

type Answer = (request: Request, params: object, incoming: IncomingMessage) => Promise<Response>;

const notLoggedIn = (): Refusal =>
  new Refusal(
    401,
    "You are not logged in. Get a token from POST /auth/token, and send it as Authorization: Bearer.",
  );

export const jsonResponse = (text: string, status = 200): Response =>
  new Response(text, {
    status,
    headers: { "Content-Type": "application/json", "Cache-Control": "no-store" },
  });

/** Asks PostgreSQL what it makes of the caller, since its views would only come back empty. */
async function requireCaller(db: Db, permission: string | undefined): Promise<void> {
  const holds = permission
    ? sql`exists (select from millrace.my_permissions where permission = ${permission})`
    : sql`true`;
  const [isHeld] = await column<boolean>(db, sql`select ${holds} from millrace.permissions limit 1`);
  if (isHeld === undefined) throw notLoggedIn();
  if (!isHeld)
    throw new Refusal(403, `You lack the permission ${permission}. Ask an admin for a role that has it.`);
}

function queryOf(url: string): object {
  const given = Map.groupBy(new URL(url).searchParams, ([name]) => name);
  return Object.fromEntries(
    [...given].map(([name, pairs]) => [
      name,
      pairs.length > 1 ? pairs.map(([, value]) => value) : pairs[0]?.[1],
    ]),
  );
}

export function answerWith(path: string, route: Route, context: WebContext): Answer {
  const schemas = { params: paramsSchema(path), query: z.object(route.query) };
  return async (request, params, incoming) => {
    const actor = actorOf(incoming, context.baseUrl, "rest");
    if (!actor.token) throw notLoggedIn();
    // Read first, so that a slow sender holds no connection.
    const bytes = route.body && (await request.arrayBuffer());
    const later: RouteRequest["later"] = (work) =>
      context.gate.actAs(actor, async (db) => {
        await requireCaller(db, route.needs);
        return work(db);
      });
    const early = await later((db) =>
      route.run({
        db,
        params: validate("path", schemas.params, params),
        query: validate("query", schemas.query, queryOf(request.url)),
        body: route.body && bytes && validate("body", route.body, parseBody(bytes)),
        accept: incoming.headers.accept ?? "",
        get signal() {
          return request.signal;
        },
        context,
        later,
      }),
    );
    const reply = typeof early === "function" ? await early() : early;
    if (!route.reply) return new Response(null, { status: 204 });
    return typeof reply === "string" ? jsonResponse(reply, route.status) : (reply as Response);
  };
}
