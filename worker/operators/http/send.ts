// One request, with its redirects.
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { Readable } from "node:stream";
import { MIMEType } from "node:util";
import { createUnzip } from "node:zlib";
import { context, parseJson } from "../../index.ts";
import { movedTo, type Prepared } from "./request.ts";
import type { Site } from "./site.ts";

export interface HttpResponse {
  status: number;
  statusText: string;
  /** After any redirects. */
  url: string;
  headers: Headers;
  bytes: Uint8Array;
  readonly text: string;
  /** A whole number too large for JavaScript is given as text. */
  json<Value = unknown>(): Value;
}

const REDIRECTS = [301, 302, 303, 307, 308];

function open(site: Site, { method, url, headers, body, isAtHome }: Prepared): Promise<IncomingMessage> {
  const client = url.protocol === "https:" ? https : http;
  const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
  return new Promise((resolve, reject) => {
    let reply: IncomingMessage | undefined;
    const request = client.request(url, {
      method,
      headers: { "user-agent": "millrace", accept: "*/*", "accept-encoding": "gzip", ...headers, ...length },
      agent: new client.Agent({ proxyEnv: site.proxyEnv } as http.AgentOptions),
      signal: context().signal,
      timeout: site.timeoutMs,
      ...(isAtHome && site.tls),
    });
    request.on("timeout", () =>
      (reply ?? request).destroy(new Error(`the server was silent for ${site.timeoutMs / 1000} s.`)),
    );
    request.on("error", reject).on("response", (given) => resolve((reply = given)));
    request.end(body === undefined ? undefined : Buffer.from(body));
  });
}

async function gather(stream: Readable, mostBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > mostBytes)
      throw new Error(`the response is over maxResponseBytes, which is ${mostBytes}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function read(reply: IncomingMessage, mostBytes: number): Promise<Buffer> {
  const sent = await gather(reply, mostBytes);
  // A reply with no body, as to HEAD or with 204, may still name an encoding.
  const isPacked = sent.length > 0 && /gzip|deflate/i.test(reply.headers["content-encoding"] ?? "");
  return isPacked ? gather(createUnzip().end(sent), mostBytes) : sent;
}

function responseOf(reply: IncomingMessage, url: URL, bytes: Buffer): HttpResponse {
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(reply.headersDistinct))
    for (const value of values) headers.append(name, value);
  const type = headers.get("content-type") ?? "";
  return {
    status: reply.statusCode ?? 0,
    statusText: reply.statusMessage ?? "",
    url: url.href,
    headers,
    bytes,
    get text() {
      const charset = (type.includes("/") && new MIMEType(type).params.get("charset")) || "utf-8";
      try {
        return new TextDecoder(charset, { fatal: true }).decode(bytes);
      } catch (cause) {
        throw new Error(`The response is not ${charset} text. Read its bytes in a responseFilter.`, {
          cause,
        });
      }
    },
    json() {
      const { text } = this;
      try {
        return parseJson(text) as never;
      } catch {
        // The parser's own message quotes a part of the text, which could be half of a secret.
        throw new Error(`The response is not JSON. Its type is ${type || "not given"}.`);
      }
    },
  };
}

/** Gives the response, and the request that led to it. */
export async function send(
  site: Site,
  first: Prepared,
  mostBytes: number,
): Promise<[HttpResponse, Prepared]> {
  let request = first;
  for (let redirects = 0; ; redirects++) {
    const reply = await open(site, request);
    const { statusCode = 0, headers } = reply;
    if (!REDIRECTS.includes(statusCode) || !headers.location || site.mostRedirects === 0)
      return [responseOf(reply, request.url, await read(reply, mostBytes)), request];
    reply.destroy();
    if (!(redirects < site.mostRedirects))
      throw new Error(`the server redirected more than ${redirects} times.`);
    if (statusCode === 303 ? request.method !== "HEAD" : statusCode < 303 && request.method === "POST") {
      const { "content-type": _type, ...others } = request.headers;
      request = { ...request, method: "GET", body: undefined, headers: others };
    }
    request = movedTo(request, new URL(headers.location, request.url));
  }
}
