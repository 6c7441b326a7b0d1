import { readFile } from "node:fs/promises";
import { Hono } from "hono";
import { jsonResponse } from "./layer/answer.ts";
import { describeApi } from "./layer/document.ts";
import { routeGroups } from "./routes/index.ts";

const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Millrace REST API</title>
<link rel="icon" href="data:,">
<script type="module" src="/docs/viewer.js"></script>
<rapi-doc spec-url="/openapi.json" render-style="focused" theme="light" show-header="false" allow-server-selection="false"
  show-method-in-nav-bar="as-colored-text" regular-font="system-ui, sans-serif"></rapi-doc>
</html>`;

/** Whatever the viewer may try, the browser lets it reach only this server. */
const policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:";

/** The OpenAPI document, and a page to browse and try it. */
export function apiBrowser(): Hono {
  let document: string | undefined;
  return new Hono()
    .get("/openapi.json", () => jsonResponse((document ??= JSON.stringify(describeApi(routeGroups)))))
    .get("/docs", (c) => c.html(page, 200, { "Content-Security-Policy": policy }))
    .get("/docs/viewer.js", async (c) =>
      c.body(await readFile(new URL(import.meta.resolve("rapidoc")), "utf8"), 200, {
        "Content-Type": "text/javascript; charset=utf-8",
        "Cache-Control": "max-age=3600",
      }),
    );
}
