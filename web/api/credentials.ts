import type { IncomingMessage } from "node:http";
import { parse } from "hono/utils/cookie";
import type { Actor } from "../../db/client/acting.ts";

export const sessionCookie = "millrace_session";

type Request = Pick<IncomingMessage, "method" | "headers">;

/**
 * Browsers share cookies among a host's ports, so an installation on another port than the usual one has names of
 * its own. Over https, the prefix keeps a neighbouring subdomain from planting one.
 */
export function cookieName(name: string, baseUrl: string): string {
  const { protocol, port } = new URL(baseUrl);
  return `${protocol === "https:" ? "__Host-" : ""}${name}${["", "8080"].includes(port) ? "" : `_${port}`}`;
}

/** Browsers name the page that asks in every write and every WebSocket, and no script can alter that. */
export function isFromOwnPage({ headers }: Request, baseUrl: string): boolean {
  const origin = URL.parse(headers.origin ?? "");
  return origin !== null && (origin.host === headers.host || origin.origin === new URL(baseUrl).origin);
}

/** Who a request claims to be. PostgreSQL judges the token. The cookie counts for a write only from our own pages. */
export function actorOf(request: Request, baseUrl: string, api: "graphql" | "rest"): Actor {
  const { authorization, cookie = "", upgrade } = request.headers;
  if (authorization !== undefined) return { token: /^bearer +(\S+)$/i.exec(authorization)?.[1], door: api };
  const onlyReads = ["GET", "HEAD"].includes(request.method ?? "") && upgrade === undefined;
  const token =
    onlyReads || isFromOwnPage(request, baseUrl)
      ? parse(cookie)[cookieName(sessionCookie, baseUrl)]
      : undefined;
  return { token: token?.replaceAll("\0", ""), door: api === "graphql" ? "console" : api };
}
