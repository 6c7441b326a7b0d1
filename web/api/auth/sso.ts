// A login in progress is kept in a cookie, so any webserver can finish what another began.
import { type Context, Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { html } from "hono/html";
import pg from "pg";
import { describeError, isTransient, UNIQUE_VIOLATION } from "../../../db/client/errors.ts";
import type { OidcSettings } from "../../../db/client/web-settings.ts";
import type { WebContext } from "../context.ts";
import { cookieName } from "../credentials.ts";
import { cookieOptions, setSessionCookie } from "./cookies.ts";
import { type Challenge, openProvider } from "./provider.ts";
import { Refusal, refusalOf } from "./refusal.ts";
import type { Session, Sessions, SsoIdentity } from "./sessions.ts";

const minutesToLogIn = 15;
/** Several tabs may be logging in, but their cookies must fit in one request's headers. */
const maxLoginsAtOnce = 3;
const maxNextLength = 1000;

/** Where to go after the login: `next` if it is a path on this site, otherwise the start page. */
export function landingUrl(next: string, baseUrl: string): string {
  const { origin } = new URL(baseUrl);
  const url = next.startsWith("/") ? URL.parse(next, origin) : null;
  return url?.origin === origin && url.href.length <= maxNextLength ? url.href : `${baseUrl}/`;
}

export function ssoRoutes({ baseUrl, log }: WebContext, settings: OidcSettings, sessions: Sessions): Hono {
  const provider = openProvider(settings, `${baseUrl}/auth/sso/callback`);
  const prefix = `${cookieName("millrace_sso", baseUrl)}.`;
  const options = cookieOptions(baseUrl);

  function remember(c: Context, { state, nonce, verifier }: Challenge, next: string): void {
    const earlier = Object.keys(getCookie(c)).filter((name) => name.startsWith(prefix));
    for (const name of earlier.slice(0, 1 - maxLoginsAtOnce)) deleteCookie(c, name, options);
    const value = [nonce, verifier, Buffer.from(next).toString("base64url")].join(".");
    setCookie(c, prefix + state, value, { ...options, maxAge: minutesToLogIn * 60 });
  }

  function recall(c: Context): Challenge & { next: string } {
    const state = c.req.query("state") ?? "";
    const [nonce, verifier, next = ""] = getCookie(c)[prefix + state]?.split(".") ?? [];
    if (!nonce || !verifier) {
      throw new Refusal(
        400,
        `This login was not begun in this browser in the last ${minutesToLogIn} minutes.`,
      );
    }
    deleteCookie(c, prefix + state, options);
    return { state, nonce, verifier, next: Buffer.from(next, "base64url").toString() };
  }

  async function logIn(identity: SsoIdentity): Promise<Session> {
    const session = await sessions.bySso(identity).catch((cause: unknown) => {
      if (!(cause instanceof pg.DatabaseError) || isTransient(cause)) throw cause;
      const message =
        cause.code === UNIQUE_VIOLATION
          ? `Another user is called ${identity.username} already. Ask an admin to delete that user.`
          : describeError(cause);
      throw new Refusal(409, message, { cause });
    });
    if (session) return session;
    const reason = identity.roles?.length
      ? "that user is deactivated, or its roles don't exist"
      : `none of the groups in the claim "${settings.groupsClaim}" has a role in Millrace`;
    throw new Refusal(403, `The provider knows you as ${identity.username}, but ${reason}. Ask an admin.`);
  }

  return new Hono()
    .get("/start", async (c) => {
      const { url, challenge } = await provider.begin();
      const next = c.req.query("next") ?? "";
      remember(c, challenge, Buffer.byteLength(next) <= maxNextLength ? next : "");
      return c.redirect(url);
    })
    .get("/callback", async (c) => {
      const { next, ...challenge } = recall(c);
      setSessionCookie(
        c,
        baseUrl,
        await logIn(await provider.identify(new URL(c.req.url).search, challenge)),
      );
      return c.redirect(landingUrl(next, baseUrl));
    })
    .onError((error, c) => {
      const { message, status } = refusalOf(error, log);
      c.header("Content-Security-Policy", "default-src 'none'");
      c.header("Referrer-Policy", "no-referrer");
      return c.html(refusalPage(message, baseUrl), status);
    });
}

function refusalPage(message: string, baseUrl: string): ReturnType<typeof html> {
  return html`<!doctype html>
    <html lang="en">
      <meta name="viewport" content="width=device-width" />
      <meta name="color-scheme" content="light dark" />
      <title>Not logged in · Millrace</title>
      <h1>You are not logged in</h1>
      <p>${message}</p>
      <p><a href="${baseUrl}/">Try again</a></p>
    </html>`;
}
