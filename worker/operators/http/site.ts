// Reads an HTTP connection as Airflow does: its fields make the base address, and most of its extras are headers.
import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import { type Connection, context, flagOf } from "../../index.ts";

export interface Site {
  connId?: string;
  base?: URL;
  headers: Record<string, unknown>;
  tls: Pick<RequestOptions, "ca" | "cert" | "key" | "rejectUnauthorized">;
  proxyEnv: NodeJS.ProcessEnv;
  timeoutMs: number;
  mostRedirects: number;
  checksStatus: boolean;
}

export const NO_SITE: Site = {
  headers: {},
  tls: {},
  get proxyEnv() {
    return process.env;
  },
  timeoutMs: 60_000,
  mostRedirects: 30,
  checksStatus: true,
};

function baseOf({ connType, host, schema, port }: Connection): URL {
  if (!host) throw new Error("it has no host.");
  const isScheme = /^https?$/i.test(schema ?? "");
  const scheme = isScheme ? schema : connType === "https" || port === 443 ? "https" : "http";
  const name = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(host) ? `[${host}]` : host;
  const base = URL.parse(host.includes("://") ? host : `${scheme}://${name}`);
  if (!base || !/^https?:$/.test(base.protocol)) throw new Error("its host is not an http or https address.");
  if (port) base.port = String(port);
  // A connection given as https://host/v1 has its path there.
  if (schema && !isScheme) base.pathname = `${base.pathname.replace(/\/$/, "")}/${schema}`;
  return base;
}

function isOff(setting: unknown): boolean {
  return flagOf(setting) === false;
}

export async function siteOf(connection: Connection): Promise<Site> {
  const {
    timeout,
    allow_redirects,
    max_redirects,
    check_response,
    trust_env,
    stream: _stream,
    ...rest
  } = connection.extra;
  const { verify_ssl, verify = verify_ssl, cert, proxy, proxies = proxy, ...headers } = rest;
  const { connId, login, password } = connection;
  if (login) headers.authorization = `Basic ${Buffer.from(`${login}:${password ?? ""}`).toString("base64")}`;
  // A server that refuses a credential tends to quote it without its scheme.
  for (const [name, value] of Object.entries(headers))
    if (/authorization$/i.test(name))
      await context().maskSecret(
        String(value)
          .trim()
          .replace(/^\S+\s+/, ""),
      );
  const [certFile, keyFile = certFile] = [cert ?? []].flat() as (string | undefined)[];
  const { http, https } = (
    typeof proxies === "string" ? { http: proxies, https: proxies } : (proxies ?? {})
  ) as Record<string, string | undefined>;
  const timeoutMs = timeout == null ? NO_SITE.timeoutMs : Number(timeout) * 1000;
  if (!(timeoutMs > 0)) throw new Error("its timeout must be a number of seconds.");

  return {
    connId,
    base: baseOf(connection),
    headers,
    tls: {
      rejectUnauthorized: !isOff(verify),
      ...(typeof verify === "string" && flagOf(verify) === undefined && { ca: await readFile(verify) }),
      ...(certFile && keyFile && { cert: await readFile(certFile), key: await readFile(keyFile) }),
    },
    proxyEnv: proxies ? { http_proxy: http, https_proxy: https } : isOff(trust_env) ? {} : process.env,
    timeoutMs,
    mostRedirects: isOff(allow_redirects) ? 0 : Number(max_redirects ?? NO_SITE.mostRedirects),
    checksStatus: !isOff(check_response),
  };
}
