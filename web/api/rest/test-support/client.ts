import { expect } from "vitest";
import { mistakesSchema, refusalSchema, splitEndpoint } from "../layer/document.ts";
import { routeGroups } from "../routes/index.ts";

const routes = Object.values(routeGroups)
  .flat()
  .map(([endpoint, route]) => {
    const [method, path] = splitEndpoint(endpoint);
    const pattern = path.replace(/\{(xcom_key|variable_key|pool_name)\}/, ".+").replace(/\{\w+\}/g, "[^/]+");
    return { method: method.toUpperCase(), pattern: new RegExp(`^${pattern}/?$`), route };
  });

export interface Answer {
  status: number;
  headers: Headers;
  text: string;
  json: any;
}

/** Sends "METHOD /path" under /api/v2, and checks the reply against the schema that its route declares. */
export async function send(
  origin: string,
  token: string | undefined,
  request: string,
  body?: unknown,
  headers = {},
): Promise<Answer> {
  const [, method, path] = /^(\w+) (.*)$/s.exec(request)!;
  const url = new URL(`${origin}/api/v2${path}`);
  const response = await fetch(url, {
    method,
    headers: {
      "Content-Type": "application/json",
      ...(token && { Authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
  });
  const { status } = response;
  const text = await response.text();
  const json = response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : undefined;
  const { route } = routes.find((each) => each.method === method && each.pattern.test(url.pathname)) ?? {};
  const schema = status < 300 ? route?.reply : status === 422 ? mistakesSchema : refusalSchema;
  if (json !== undefined)
    expect(schema!.safeParse(json).error?.issues, `${request}: ${text.slice(0, 500)}`).toBeUndefined();
  return { status, headers: response.headers, text, json };
}

export async function operationsOf(origin: string) {
  const { paths }: any = await (await fetch(`${origin}/openapi.json`)).json();
  return Object.entries<any>(paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path: path.replace("/api/v2", ""),
    })),
  );
}
