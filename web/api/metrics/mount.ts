import { call } from "../../../db/client/call.ts";
import { hasSqlState, NOT_LOGGED_IN } from "../../../db/client/errors.ts";
import type { Mount, WebContext } from "../context.ts";
import { actorOf } from "../credentials.ts";
import { exposition, type Metric } from "./exposition.ts";

export function mountMetrics({ gate, baseUrl }: WebContext): Mount {
  return {
    async handle(request, response) {
      if (!["GET", "HEAD"].includes(request.method ?? ""))
        return response.writeHead(405, { Allow: "GET, HEAD" }).end();
      response
        .setHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
        .setHeader("Cache-Control", "no-store");
      try {
        const metrics = await gate.actAs(actorOf(request, baseUrl, "rest"), (db) =>
          call(db, "read_metrics", {}),
        );
        return response.end(exposition(metrics as Metric[]));
      } catch (error) {
        if (!hasSqlState(error, NOT_LOGGED_IN)) throw error;
        return response
          .writeHead(401, { "WWW-Authenticate": "Bearer" })
          .end("Send a token from `millrace tokens create`, as Authorization: Bearer.\n");
      }
    },
  };
}
