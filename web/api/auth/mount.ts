import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import type { Door } from "../../../db/client/acting.ts";
import { call } from "../../../db/client/call.ts";
import { hasSqlState, NOT_LOGGED_IN } from "../../../db/client/errors.ts";
import { limitBody } from "../body-limit.ts";
import type { Mount, WebContext } from "../context.ts";
import { actorOf, isFromOwnPage } from "../credentials.ts";
import { clientAddress } from "./address.ts";
import { deleteSessionCookie, setSessionCookie } from "./cookies.ts";
import { readPasswordLogin } from "./password.ts";
import { Refusal, refusalOf } from "./refusal.ts";
import { openSessions, type Session } from "./sessions.ts";

const maxBodyKiB = 16;

interface Env {
  Bindings: HttpBindings;
}

export async function mountAuth(context: WebContext): Promise<Mount> {
  const { baseUrl, gate, log, oidc, trustedProxies = 0 } = context;
  const sessions = openSessions(context.url);
  const app = new Hono<Env>({ strict: false }).basePath("/auth");

  async function logIn(c: Context<Env, string>, door: Door): Promise<Session> {
    const address = clientAddress(c.env.incoming, trustedProxies);
    return sessions.byPassword(await readPasswordLogin(c.req), address, door);
  }

  function requireOwnPage(c: Context<Env>): void {
    if (isFromOwnPage(c.env.incoming, baseUrl)) return;
    throw new Refusal(403, `Only the pages of ${baseUrl} may do this. Programs use /auth/token.`);
  }

  app.post(
    "*",
    limitBody(maxBodyKiB * 1024, (c) =>
      c.json({ detail: `A login's body has at most ${maxBodyKiB} KiB` }, 413),
    ),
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
        if (!hasSqlState(error, NOT_LOGGED_IN)) throw error;
      });
    if (!hasBearer) deleteSessionCookie(c, baseUrl);
    return c.body(null, 204);
  });

  // The address is whole because the provider sends the browser back to the base URL, where the cookie must be.
  app.get("/options", (c) =>
    c.json({ sso: oidc ? { label: oidc.label, url: `${baseUrl}/auth/sso/start` } : null }),
  );
  if (oidc) app.route("/sso", (await import("./sso.ts")).ssoRoutes(context, oidc, sessions));

  app.notFound((c) => c.json({ detail: "Not Found" }, 404));
  app.onError((error, c) => {
    // A caller who hangs up in the middle of a body is no fault of ours.
    if (c.env.incoming.errored) return c.body(null, 400);
    const { message, status, retryAfterSeconds } = refusalOf(error, log);
    c.header("Retry-After", retryAfterSeconds?.toString());
    return c.json({ detail: message }, status);
  });

  const listener = getRequestListener(
    (request, env) =>
      ["GET", "HEAD", "POST"].includes(request.method)
        ? app.fetch(request, env)
        : Response.json({ detail: "Method Not Allowed" }, { status: 405 }),
    { overrideGlobalObjects: false },
  );
  return {
    handle: (request, response) => listener(request, response.setHeader("Cache-Control", "no-store")),
    stop: () => sessions.close(),
  };
}
