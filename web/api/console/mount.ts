import { readFile, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { compress } from "hono/compress";
import { etag } from "hono/etag";
import { getMimeType } from "hono/utils/mime";
import type { Mount, WebContext } from "../context.ts";
import { actorOf } from "../credentials.ts";
import { contentSecurityPolicy } from "./policy.ts";
import { openSite, type Site } from "./site.ts";

const packageFolder = path.dirname(createRequire(import.meta.url).resolve("millrace/package.json"));

/** Serves the console's static files. They hold no data, which all comes through GraphQL. */
export function mountConsole({ baseUrl, consoleFolder }: WebContext): Mount {
  const folder = consoleFolder ?? path.join(packageFolder, "dist/console");
  let current: { builtAt: number; site: Site } | undefined;

  /** A checkout may be built again while it is served. */
  async function currentSite(): Promise<Site | undefined> {
    const builtAt = (await stat(path.join(folder, "index.html")).catch(() => undefined))?.ctimeMs;
    if (builtAt === undefined) return undefined;
    if (current?.builtAt !== builtAt) current = { builtAt, site: await openSite(folder) };
    return current.site;
  }

  const app = new Hono<{ Bindings: HttpBindings }>()
    .get("*", compress(), etag({ weak: true }), async (c) => {
      const site = await currentSite();
      if (!site) return c.text("The console has not been built. Run `npm run build`.", 503);
      const { pathname, search } = new URL(c.req.url);
      const { file, status } = site(pathname, c.req.header("RSC") !== undefined);
      const isPage = file.endsWith(".html");

      // Only a short cut: the page would find out by itself.
      if (
        isPage &&
        status === 200 &&
        file !== "login.html" &&
        !actorOf(c.env.incoming, baseUrl, "graphql").token
      ) {
        return c.redirect(`/login?next=${encodeURIComponent(pathname + search)}`);
      }
      const body = await readFile(path.join(folder, file));
      return c.body(body, status, {
        "Content-Type": getMimeType(file) ?? "application/octet-stream",
        "Cache-Control": file.startsWith("_next/static/")
          ? "public, max-age=31536000, immutable"
          : "no-cache",
        Vary: "Accept-Encoding, RSC",
        "Content-Security-Policy": contentSecurityPolicy(isPage ? body.toString() : ""),
        "Referrer-Policy": "strict-origin",
      });
    })
    .all("*", (c) => c.text("Method Not Allowed", 405, { Allow: "GET, HEAD" }));
  return { handle: getRequestListener(app.fetch, { overrideGlobalObjects: false }) };
}
