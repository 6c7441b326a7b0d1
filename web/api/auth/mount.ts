import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import pg from "pg";
import type { Door } from "../../../db/client/acting.ts";
import { call } from "../../../db/client/call.ts";
import type { Mount, WebContext } from "../context.ts";
import { actorOf, isFromOwnPage } from "../credentials.ts";
import { clientAddress } from "./address.ts";
import { deleteSessionCookie, setSessionCookie } from "./cookies.ts";
import { readPasswordLogin } from "./password.ts";
import { Refusal } from "./refusal.ts";
import { openSessions, type Session } from "./sessions.ts";

const maxBodyKiB = 16;
const notLoggedIn = "28000";

interface Env {
  Bindings: HttpBindings;
}

export function mountAuth(context: WebContext): Mount {
  const { baseUrl, gate, log, trustedProxies = 0 } = context;
  const sessions = openSessions(context.url);
  const app = new Hono<Env>({ strict: false }).basePath("/auth");

  async function logIn(c: Context<Env>, door: Door): Promise<Session> {
    const address = clientAddress(c.env.incoming, trustedProxies);
    return sessions.byPassword(await readPasswordLogin(c.req), address, door);
  }

  function requireOwnPage(c: Context<Env>): void {
    if (isFromOwnPage(c.env.incoming, baseUrl)) return;
    throw new Refusal(403, `Only the pages of ${baseUrl} may do this. Programs use /auth/token.`);
  }

  app.use(
    bodyLimit({
      maxSize: maxBodyKiB * 1024,
      onError: (c) => c.json({ detail: `A login's body has at most ${maxBodyKiB} KiB` }, 413),
    }),
  );

  // airflowctl asks at the second path.
  app.on("POST", ["/token", "/token/cli"], async (c) =>
    c.json({ access_token: (await logIn(c, "rest")).token }, 201),
  );

  app.post("/login", async (c) => {
    requireOwnPage(c);
    setSessionCookie(c, baseUrl, await logIn(c, "console"));
    return c.body(null, 204);
  });

  app.post("/logout", async (c) => {
    const hasBearer = c.req.header("authorization") !== undefined;
    if (!hasBearer) requireOwnPage(c);
    const { token } = actorOf(c.env.incoming, baseUrl, "rest");
    await gate
      .actAs({ token, door: hasBearer ? "rest" : "console" }, (db) => call(db, "log_out", {}))
      .catch((error: unknown) => {
        if (!(error instanceof pg.DatabaseError && error.code === notLoggedIn)) throw error;
      });
    if (!hasBearer) deleteSessionCookie(c, baseUrl);
    return c.body(null, 204);
  });

  app.notFound((c) => c.json({ detail: "Not Found" }, 404));
  app.onError((err, c) => {
    if (err instanceof Refusal) {
      c.header("Retry-After", err.retryAfterSeconds?.toString());
      return c.json({ detail: err.message }, err.status);
    }
    if (!c.env.incoming.errored) log.error({ err }, "Could not answer a login");
    return c.json({ detail: "Logging in is not possible just now. The webserver's log says why." }, 503);
  });

  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  return {
    handle: (request, response) => listener(request, response.setHeader("Cache-Control", "no-store")),
    stop: () => sessions.close(),
  };
}
