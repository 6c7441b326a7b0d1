import { createRequire } from "node:module";
import { OpenAPIHono, z } from "@hono/zod-openapi";
import { paramsSchema } from "./paths.ts";
import type { Entry, Route } from "./route.ts";

const prefix = "/api/v2";

export const { version } = createRequire(import.meta.url)("millrace/package.json") as { version: string };

export const refusalSchema = z.strictObject({ detail: z.string() }).openapi("Refusal");
export const mistakesSchema = z
  .strictObject({
    detail: z.array(
      z.strictObject({ type: z.string(), loc: z.array(z.string().or(z.int())), msg: z.string() }),
    ),
  })
  .openapi("Mistakes");

const content = (schema: z.ZodType, types = ["application/json"]): Record<string, { schema: z.ZodType }> =>
  Object.fromEntries(types.map((type) => [type, { schema: type === "text/plain" ? z.string() : schema }]));

const refusals = {
  422: { description: "A parameter or the body is not valid", content: content(mistakesSchema) },
  default: { description: "Refused, with the reason", content: content(refusalSchema) },
};

export function splitEndpoint(
  endpoint: string,
): [method: "get" | "post" | "put" | "patch" | "delete", path: string] {
  const [method = "", path] = endpoint.split(" ");
  return [method.toLowerCase() as "get", prefix + path];
}

/** The OpenAPI document, from the schemas that the routes check requests with. */
export function describeApi(groups: Record<string, Entry[]>): object {
  const api = new OpenAPIHono();
  api.openAPIRegistry.registerComponent("securitySchemes", "token", {
    type: "http",
    scheme: "bearer",
    description:
      'An API token, or the access_token that POST /auth/token gives for {"username", "password"}.',
  });
  for (const [tag, entries] of Object.entries(groups)) {
    for (const [endpoint, route] of entries) {
      const [method, path] = splitEndpoint(endpoint);
      const { query, body, reply, status, types }: Partial<Route> = route;
      api.openAPIRegistry.registerPath({
        method,
        path,
        tags: [tag],
        operationId: route.id,
        summary: route.summary,
        security: "answer" in route ? [] : [{ token: [] }],
        request: {
          params: paramsSchema(path),
          query: z.object(query),
          body: body && { content: content(body) },
        },
        responses: {
          [reply ? (status ?? 200) : 204]: { description: "Done", content: reply && content(reply, types) },
          ...refusals,
        },
      });
    }
  }
  return api.getOpenAPI31Document({ openapi: "3.1.0", info: { title: "Millrace", version } });
}
