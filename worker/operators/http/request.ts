// From what an author asks for to what goes on the wire.
import type { Site } from "./site.ts";

export interface HttpRequest {
  /** A path under the connection's address. With no connection, a whole address. */
  endpoint?: string;
  method?: string;
  /** An object is the query of a GET or a HEAD, and otherwise a form. Text is sent as it is. */
  data?: string | Record<string, unknown>;
  /** A body, sent as JSON. */
  json?: unknown;
  headers?: Record<string, unknown>;
}

export interface Prepared {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string;
  /** Whether it goes to the host that the credentials are for. */
  isAtHome: boolean;
}

/** A date is its ISO text, without JSON's quotes. */
function textOf(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  const json = JSON.stringify(value);
  return json.startsWith('"') ? (JSON.parse(json) as string) : json;
}

function headersOf(...sets: (Record<string, unknown> | undefined)[]): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, value] of sets.flatMap((set) => Object.entries(set ?? {}))) {
    if (value == null) continue;
    if (/[^\t\P{Cc}]/u.test(textOf(value)))
      throw new Error(
        `the header ${name} holds a line break or another control character, which no header can.`,
      );
    // Node writes each character of a header as one byte.
    headers[name.toLowerCase()] = Buffer.from(textOf(value)).toString("latin1");
  }
  return headers;
}

function formOf(data: Record<string, unknown>): URLSearchParams {
  const pairs = Object.entries(data).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null ? [] : [[name, textOf(value)] as [string, string]])),
  );
  return new URLSearchParams(pairs);
}

export function isAbsolute(endpoint: string): boolean {
  return /^https?:\/\//i.test(endpoint);
}

function addressOf({ base }: Site, endpoint: string): URL {
  if (isAbsolute(endpoint)) return new URL(endpoint);
  if (!base) throw new Error("with no connection, endpoint must be a whole http or https address.");
  const path = /^([?#]|$)/.test(endpoint) ? base.pathname : `${base.pathname.replace(/\/$/, "")}/`;
  const url = new URL(base.origin + path + endpoint.replace(/^\/+/, ""));
  url.search = [base.search, url.search]
    .map((query) => query.slice(1))
    .filter(Boolean)
    .join("&");
  return url;
}

export function prepare(site: Site, request: HttpRequest): Prepared {
  const { endpoint = "", data, json } = request;
  const method = (request.method ?? "GET").toUpperCase();
  const url = addressOf(site, endpoint);
  if (site.base && url.origin !== site.base.origin)
    throw new Error(`endpoint is on ${url.host}, and the connection is for ${site.base.host}.`);
  const headers = headersOf(site.headers, request.headers);
  const prepared = { method, url, headers, isAtHome: true };
  const withBody = (body: string, type?: string): Prepared => ({
    ...prepared,
    body,
    headers: { ...(type && { "content-type": type }), ...headers },
  });

  const isQuery = method === "GET" || method === "HEAD";
  if (data !== undefined && isQuery) {
    const query = typeof data === "string" ? data : String(formOf(data));
    const given = new URLSearchParams(query);
    // A next page's address may already have these.
    for (const name of given.keys()) if (url.searchParams.has(name)) url.searchParams.delete(name);
    url.search = [url.search.slice(1), query].filter(Boolean).join("&");
  }
  if (json !== undefined && data !== undefined && !isQuery)
    throw new Error("there is both data and json for the body.");
  if (json !== undefined) return withBody(JSON.stringify(json), "application/json");
  if (data === undefined || isQuery) return prepared;
  if (typeof data === "string") return withBody(data);
  if (/json/i.test(headers["content-type"] ?? "")) return withBody(JSON.stringify(data));
  return withBody(String(formOf(data)), "application/x-www-form-urlencoded");
}

/** The same request at an address that a server gave. Any header may be a credential, so another host gets next to none. */
export function movedTo(request: Prepared, url: URL): Prepared {
  const from = request.url;
  if (!/^https?:$/.test(url.protocol)) throw new Error(`the server led to a ${url.protocol} address.`);
  const isUpgrade =
    from.protocol === "http:" && url.protocol === "https:" && url.host === from.host && !url.port;
  if (url.origin === from.origin || isUpgrade) return { ...request, url };
  if (request.body !== undefined)
    throw new Error(`the server led to ${url.origin}, and the body is not sent to another host.`);
  const { accept } = request.headers;
  return { method: request.method, url, headers: accept ? { accept } : {}, isAtHome: false };
}
