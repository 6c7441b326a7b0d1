import "./production-mode.ts";
import { getRequestListener } from "@hono/node-server";
import type { Mount, WebContext } from "../context.ts";
import { createHttpApp } from "./http.ts";
import { RunNotices } from "./live/run-notices.ts";
import { createPreparer } from "./operation.ts";
import { buildSchema } from "./schema/build.ts";
import { serveSockets } from "./socket.ts";

export async function mountGraphql(context: WebContext): Promise<Mount> {
  const runNotices = new RunNotices(context.url);
  const schema = await buildSchema(context.pool);
  const prepare = createPreparer(schema, { ...context, runNotices });
  const sockets = serveSockets(schema, prepare, context.baseUrl);
  return {
    handle: getRequestListener(createHttpApp(prepare, context.baseUrl).fetch, {
      overrideGlobalObjects: false,
    }),
    upgrade: sockets.upgrade,
    async stop() {
      await sockets.stop();
      await runNotices.stop();
    },
  };
}
