import { z } from "@hono/zod-openapi";
import type { Db } from "../../../../db/client/connect.ts";
import type { WebContext } from "../../context.ts";
import { type Filters, shapeOf } from "./filters.ts";
import { many, optional, serial, text } from "./inputs.ts";
import { listWithin } from "./lists.ts";
import type { Key, ParamsOf } from "./paths.ts";
import { largestPage, one, type Resource } from "./resource.ts";

export interface Request<Params = Key, Query = unknown, Body = unknown> {
  /** One transaction, with the caller's permissions. A route that throws changes nothing. */
  db: Db;
  params: Params;
  query: Query;
  body: Body;
  accept: string;
  signal: AbortSignal;
  context: WebContext;
  /** Another such transaction, for a reply that waits or streams. It holds no connection in between. */
  later: <Result>(work: (db: Db) => Promise<Result>) => Promise<Result>;
}

/** JSON text, nothing, or a response. A function is called for one of those once the transaction has committed. */
export type Reply = string | void | Response | (() => Promise<string | Response>);

type Endpoint = `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`;

export interface Heading {
  /** Airflow's operation id, where it has one. */
  id: string;
  summary: string;
  /** Views show nothing to a caller without this permission. Naming it turns that silence into a 403. */
  needs?: string;
}

export interface Route<
  Path = string,
  Query extends z.ZodRawShape = z.ZodRawShape,
  Body = unknown,
> extends Heading {
  query?: Query;
  body?: z.ZodType<Body>;
  /** Without one, the status is 204. */
  reply?: z.ZodType;
  status?: 201;
  /** The media types that it answers in, if not just JSON. */
  types?: string[];
  run(request: Request<ParamsOf<Path>, z.output<z.ZodObject<Query>>, Body>): Promise<Reply>;
}

export interface PublicRoute extends Heading {
  reply: z.ZodType;
  answer(context: WebContext): Promise<string>;
}

export type Entry = [endpoint: Endpoint, route: Route | PublicRoute];

export function route<Path extends Endpoint, Query extends z.ZodRawShape, Body>(
  endpoint: Path,
  definition: Route<Path, Query, Body>,
): Entry {
  return [endpoint, definition];
}

const limitOf = (fallback: number): z.ZodType<number> =>
  serial.default(fallback).describe(`A page has at most ${largestPage} items.`);
const orderBy = optional(
  many(text).refine((names) => names.length <= 10, "Order by at most 10 fields"),
).describe("Fields of an item, with a minus sign for descending order.");

export const paging = { limit: limitOf(50), offset: serial.default(0), order_by: orderBy };

export const getRoute = (path: `/${string}`, of: Resource, heading: Heading): Entry =>
  route(`GET ${path}`, { ...heading, reply: of.schema, run: ({ db, params }) => one(db, of, params) });

export const listRoute = (path: `/${string}`, of: Resource, heading: Heading, filters: Filters = {}): Entry =>
  route(`GET ${path}`, {
    ...heading,
    query: { ...paging, ...shapeOf(filters) },
    reply: of.listSchema,
    run: ({ db, params, query }) => listWithin(db, of, params, filters, query),
  });

/** The same, with the filters in a body. */
export const batchRoute = (path: `/${string}`, of: Resource, heading: Heading, filters: Filters): Entry =>
  route(`POST ${path}`, {
    ...heading,
    body: z.strictObject({
      page_limit: limitOf(100),
      page_offset: paging.offset,
      order_by: orderBy,
      ...shapeOf(filters),
    }),
    reply: of.listSchema,
    run: ({ db, params, body }) =>
      listWithin(db, of, params, filters, { ...body, limit: body.page_limit, offset: body.page_offset }),
  });

/** A reply whose parts are each made only when the caller is ready for them. */
export function streamed(
  parts: AsyncIterable<string>,
  type: string,
  headers: Record<string, string> = {},
): Response {
  const body = ReadableStream.from(parts).pipeThrough(new TextEncoderStream());
  return new Response(body, { headers: { "Content-Type": type, "Cache-Control": "no-store", ...headers } });
}
