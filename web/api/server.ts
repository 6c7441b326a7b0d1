import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { Kysely, PostgresDialect } from "kysely";
import { openGate } from "../../db/client/acting.ts";
import { createPool, type Db } from "../../db/client/connect.ts";
import { assertMigrated } from "../../db/client/migrator/status.ts";
import { assertOwnSessions } from "../../db/client/pooler.ts";
import { startKeyring } from "../../db/client/secrets/start.ts";
import type { Mount, WebContext, WebOptions } from "./context.ts";
import { refuseUnreadable } from "./unreadable.ts";

const lastRequestsMs = 5000;

/** The first that matches answers. Each is loaded at its first request, so one that nobody uses costs no memory. */
const routes: [paths: RegExp, load: (context: WebContext) => Promise<Mount>][] = [
  [
    /^\/(api\/|(docs|openapi\.json)($|[/?]))/,
    async (context) => (await import("./rest/mount.ts")).mountRest(context),
  ],
  [/^\/auth\//, async (context) => (await import("./auth/mount.ts")).mountAuth(context)],
  [/^\/graphql([/?]|$)/, async (context) => (await import("./graphql/mount.ts")).mountGraphql(context)],
  [/^\/metrics\/?(\?|$)/, async (context) => (await import("./metrics/mount.ts")).mountMetrics(context)],
  // Last, since it takes every other path.
  [/^\//, async (context) => (await import("./console/mount.ts")).mountConsole(context)],
];

export interface Webserver {
  port: number;
  baseUrl: string;
  stop(): Promise<void>;
}

export async function startWebserver(options: WebOptions): Promise<Webserver> {
  const pool = createPool(options.url, "webserver", { max: 10 });
  const db: Db = new Kysely({ dialect: new PostgresDialect({ pool }) });
  try {
    await assertOwnSessions(options.url);
    await assertMigrated(db);
    return await serve({
      ...options,
      pool,
      db,
      gate: await openGate(db),
      keyring: await startKeyring(db, options),
    });
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

/** An address that stands for every interface is not one to link to. */
function ownUrl(host: string, port: number): string {
  const name = ["0.0.0.0", "::"].includes(host) ? "127.0.0.1" : host;
  return new URL(`http://${isIPv6(name) ? `[${name}]` : name}:${port}`).origin;
}

async function serve(parts: WebOptions & Omit<WebContext, "baseUrl">): Promise<Webserver> {
  const server = createServer();
  await once(server.listen(parts.port, parts.host), "listening");
  const { port } = server.address() as AddressInfo;
  const context: WebContext = { ...parts, port, baseUrl: parts.baseUrl ?? ownUrl(parts.host, port) };
  const mounts = new Map<RegExp, Promise<Mount>>();

  async function mountFor({ url = "" }: IncomingMessage): Promise<Mount | undefined> {
    const [paths, load] = routes.find(([pattern]) => pattern.test(url)) ?? [];
    if (!paths || !load) return undefined;
    const mount = mounts.get(paths) ?? load(context);
    mounts.set(paths, mount);
    return mount.catch((error: unknown) => {
      mounts.delete(paths);
      throw error;
    });
  }

  const responses = new WeakMap<Duplex, ServerResponse>();
  server.on("clientError", (error, socket) => {
    const latest = responses.get(socket);
    refuseUnreadable(error, socket, latest?.headersSent === true && !latest.writableEnded);
  });
  server.on("request", (request, response) => {
    responses.set(request.socket, response);
    response.setHeader("X-Content-Type-Options", "nosniff").setHeader("X-Frame-Options", "DENY");
    mountFor(request)
      .then((mount) => (mount ? mount.handle(request, response) : response.writeHead(404).end()))
      .catch((err: unknown) => {
        context.log.error({ err }, "Could not answer a request");
        if (response.headersSent) response.destroy();
        else
          response
            .writeHead(503, { "Content-Type": "application/json" })
            .end(
              JSON.stringify({ detail: "This can't be answered just now. The webserver's log says why." }),
            );
      });
  });
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    mountFor(request)
      .then((mount) => (mount?.upgrade ? mount.upgrade(request, socket, head) : socket.destroy()))
      .catch(() => socket.destroy());
  });

  return {
    port,
    baseUrl: context.baseUrl,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      const impatience = setTimeout(() => server.closeAllConnections(), lastRequestsMs);
      await Promise.allSettled([...mounts.values()].map(async (mount) => (await mount).stop?.()));
      await closed;
      clearTimeout(impatience);
      await context.db.destroy();
    },
  };
}
