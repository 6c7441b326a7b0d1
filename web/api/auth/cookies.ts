import type { Context } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";
import { cookieName, sessionCookie } from "../credentials.ts";
import type { Session } from "./sessions.ts";

export function cookieOptions(baseUrl: string): CookieOptions {
  return { httpOnly: true, sameSite: "Lax", path: "/", secure: baseUrl.startsWith("https:") };
}

export function setSessionCookie(c: Context, baseUrl: string, { token, seconds }: Session): void {
  setCookie(c, cookieName(sessionCookie, baseUrl), token, { ...cookieOptions(baseUrl), maxAge: seconds });
}

export function deleteSessionCookie(c: Context, baseUrl: string): void {
  deleteCookie(c, cookieName(sessionCookie, baseUrl), cookieOptions(baseUrl));
}
