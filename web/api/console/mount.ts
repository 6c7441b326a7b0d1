import { readFile, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { accepts } from "hono/accepts";
import { etag } from "hono/etag";
import { getMimeType } from "hono/utils/mime";
import type { Mount, WebContext } from "../context.ts";
import { actorOf } from "../credentials.ts";
import { type PackedFile, packFile } from "./packed-file.ts";
import { openSite, type Site } from "./site.ts";

const packageFolder = path.dirname(createRequire(import.meta.url).resolve("millrace/package.json"));

interface Build {
  builtAt: number;
  site: Site;
  /** The files that have been asked for. */
  packed: Map<string, PackedFile>;
}

/** Serves the console's static files. They hold no data, which all comes through GraphQL. */
export function mountConsole({ baseUrl, consoleFolder }: WebContext): Mount {
  const folder = consoleFolder ?? path.join(packageFolder, "dist/console");
  let current: Build | undefined;

  /** A checkout may be built again while it is served. */
  async function currentBuild(): Promise<Build | undefined> {
    const builtAt = (await stat(path.join(folder, "index.html")).catch(() => undefined))?.ctimeMs;
    if (builtAt === undefined) return undefined;
    if (current?.builtAt !== builtAt) current = { builtAt, site: await openSite(folder), packed: new Map() };
    return current;
  }

  const app = new Hono<{ Bindings: HttpBindings }>()
    .get("*", etag(), async (c) => {
      const build = await currentBuild();
      if (!build) return c.text("The console has not been built. Run `npm run build`.", 503);
      const { pathname, search } = new URL(c.req.url);
      const { file, status } = build.site(pathname, c.req.header("RSC") !== undefined);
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
      const location = path.join(folder, file);
      const packed = build.packed.get(file) ?? (await packFile(location));
      build.packed.set(file, packed);
      const encoding = accepts(c, { header: "Accept-Encoding", supports: ["gzip"], default: "identity" });
      return c.body(encoding === "gzip" ? packed.gzipped : await readFile(location), status, {
        ...(encoding === "gzip" && { "Content-Encoding": encoding }),
        ETag: packed.etag,
        "Content-Type": getMimeType(file) ?? "application/octet-stream",
        "Cache-Control": file.startsWith("_next/static/")
          ? "public, max-age=31536000, immutable"
          : "no-cache",
        Vary: "Accept-Encoding, RSC",
        "Content-Security-Policy": packed.policy,
        "Referrer-Policy": "strict-origin",
      });
    })
    .all("*", (c) => c.text("Method Not Allowed", 405, { Allow: "GET, HEAD" }));
  return { handle: getRequestListener(app.fetch, { overrideGlobalObjects: false }) };
}
