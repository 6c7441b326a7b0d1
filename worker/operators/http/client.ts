// Requests to one site: with its rate limits, its errors and its pages.
import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { connectionError, context, waitAsAsked } from "../../index.ts";
import { type HttpRequest, isAbsolute, movedTo, prepare, type Prepared } from "./request.ts";
import { type HttpResponse, send } from "./send.ts";
import { NO_SITE, type Site, siteOf } from "./site.ts";

const DEFAULT_RESPONSE_BYTES = 16 * 2 ** 20;
const DEFAULT_MOST_PAGES = 10_000;
const MOST_REFUSALS = 5;
const LONGEST_WAIT_MS = 3_600_000;
const LONGEST_QUOTED_BODY = 2000;

export interface HttpAccess {
  /** Default: `http_default`, or none when the endpoint is a whole address. */
  httpConnId?: string;
  /** For each response, once it is unpacked. Default: 16 MiB. */
  maxResponseBytes?: number;
}

type NextPage = HttpRequest | null | undefined | false;

export interface Paging {
  /** Gives what changes for the next page, or nothing after the last. Objects are merged with the last request's. */
  paginationFunction?: (response: HttpResponse) => NextPage | Promise<NextPage>;
  /** Goes on to the `rel="next"` of each `Link` header. */
  followNextLinks?: boolean;
  /** More than this fails. Default: 10,000. */
  maxPages?: number;
}

export interface Manners {
  /** Statuses from 400 on that are no error. */
  allowedStatuses?: readonly number[];
  /** Whether a long wait for the first page may give up the slot. */
  mayDefer?: boolean;
}

export interface Client extends Manners {
  site: Site;
  mostBytes: number;
}

export async function clientFor(
  { httpConnId, maxResponseBytes }: HttpAccess,
  endpoint = "",
): Promise<Client> {
  const mostBytes = maxResponseBytes ?? DEFAULT_RESPONSE_BYTES;
  if (httpConnId === undefined && isAbsolute(endpoint)) return { site: NO_SITE, mostBytes };
  const connection = await context().connection(httpConnId ?? "http_default");
  const site = await siteOf(connection).catch((error: unknown) => {
    throw connectionError(connection.connId, "make a request", error);
  });
  return { site, mostBytes };
}

/** Undefined unless the server refused the request for now. */
export function waitAskedBy({ status, headers }: HttpResponse, refusals: number): number | undefined {
  const asked = headers.get("retry-after")?.trim() ?? "";
  const serverNow = Date.parse(headers.get("date") ?? "") || Date.now();
  const ms = /^\d+(\.\d+)?$/.test(asked) ? Number(asked) * 1000 : Math.max(0, Date.parse(asked) - serverNow);
  if (Number.isNaN(ms)) return status === 429 ? 1000 * 2 ** refusals : undefined;
  return status === 429 || status === 503 ? ms : undefined;
}

/** A long body is left out and not cut, since half of a secret can't be masked. */
function refusal({ status, statusText, bytes }: HttpResponse, note = ""): Error {
  const isQuotable = bytes.length <= LONGEST_QUOTED_BODY && isUtf8(bytes);
  const body = isQuotable ? Buffer.from(bytes).toString().trim() : `(a body of ${bytes.length} bytes)`;
  return new Error(`the server answered ${`${status} ${statusText}`.trim()}${note}. ${body}`.trim());
}

async function exchange(client: Client, request: Prepared, page: number): Promise<[HttpResponse, Prepared]> {
  // The query is left out, since keys are often passed there.
  const subject = `${request.method} ${request.url.origin}${request.url.pathname}`;
  try {
    for (let refusals = 0; ; refusals++) {
      const [response, last] = await send(client.site, request, client.mostBytes);
      const { status } = response;
      console.log(`${subject}: ${status}`);
      if (status < 400 || client.allowedStatuses?.includes(status)) return [response, last];
      // After a redirect, the first request has had its effect.
      const ms = last.method === request.method ? waitAskedBy(response, refusals) : undefined;
      if (ms === undefined && !client.site.checksStatus) return [response, last];
      if (ms === undefined) throw refusal(response);
      if (refusals === MOST_REFUSALS) throw refusal(response, `, ${refusals + 1} times`);
      if (ms > LONGEST_WAIT_MS) throw refusal(response, `, and asks for a wait of ${ms / 1000} s`);
      await waitAsAsked(ms, { mayDefer: client.mayDefer && page === 1 });
    }
  } catch (error) {
    throw connectionError(client.site.connId, subject, error);
  }
}

function nextLink({ headers, url }: HttpResponse): URL | undefined {
  for (const [, target = "", attributes = ""] of (headers.get("link") ?? "").matchAll(
    /<([^>]*)>((?:"[^"]*"|[^",])*)/g,
  )) {
    const [, quoted, bare] = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))/i.exec(attributes) ?? [];
    if ((quoted ?? bare)?.toLowerCase().split(/\s+/).includes("next")) return new URL(target, url);
  }
  return undefined;
}

function merged(last: unknown, changes: unknown): never {
  const isObject = (value: unknown): value is object =>
    typeof value === "object" && value !== null && !Array.isArray(value);
  return (isObject(last) && isObject(changes) ? { ...last, ...changes } : (changes ?? last)) as never;
}

function withChanges(last: HttpRequest, changes: HttpRequest): HttpRequest {
  // A next page's own query outranks the first page's.
  const query = new URLSearchParams(changes.endpoint?.split("?")[1]);
  const kept =
    typeof last.data === "object"
      ? Object.fromEntries(Object.entries(last.data).filter(([name]) => !query.has(name)))
      : last.data;
  return {
    endpoint: changes.endpoint ?? last.endpoint,
    method: changes.method ?? last.method,
    data: merged(kept, changes.data),
    json: merged(last.json, changes.json),
    headers: merged(last.headers, changes.headers),
  };
}

/** Gives one response, or one for each page. */
export async function* pagesOf(
  client: Client,
  first: HttpRequest & Paging,
): AsyncGenerator<HttpResponse, void> {
  const { paginationFunction, followNextLinks, maxPages = DEFAULT_MOST_PAGES } = first;
  const naming = (step: () => Prepared): Prepared => {
    try {
      return step();
    } catch (error) {
      throw connectionError(client.site.connId, "make the request", error);
    }
  };
  const seen = new Set<string>();
  let wanted: HttpRequest = first;
  let request = naming(() => prepare(client.site, first));
  const home = request.url;

  /** A page on another host gets only the address that was given for it. */
  function prepareNext(changes: HttpRequest): Prepared {
    wanted = withChanges(wanted, changes);
    const url = isAbsolute(wanted.endpoint ?? "") ? new URL(wanted.endpoint ?? "") : home;
    if (url.origin === home.origin) return prepare(client.site, wanted);
    return movedTo(prepare(client.site, { ...wanted, endpoint: home.href }), url);
  }

  for (let page = 1; ; page++) {
    const key = hash("sha256", JSON.stringify(request));
    if (seen.has(key))
      throw new Error(`Page ${page} would repeat an earlier request, so the pages would never end.`);
    if (page > maxPages) throw new Error(`There are more pages than maxPages, which is ${maxPages}.`);
    seen.add(key);
    const [response, last] = await exchange(client, request, page);
    yield response;

    const changes = await paginationFunction?.(response);
    const link = followNextLinks ? nextLink(response) : undefined;
    if (!changes && !link) return;
    request = naming(() => (changes ? prepareNext(changes) : movedTo(last, link as URL)));
  }
}
