import { Hono } from "hono";
import { ruruHTML } from "postgraphile/grafserv/ruru/server";
import { getStaticFile } from "postgraphile/grafserv/ruru/static";

const staticPath = "/graphql/explorer/";

const defaultQuery = `# Log in to the console first, or add under Headers:
# {"Authorization": "Bearer <token>"}
{
  dags(first: 10) {
    nodes {
      dagId
      runs(first: 3) {
        nodes {
          runId
          state
        }
      }
    }
  }
}
`;

const page = ruruHTML({
  endpoint: "/graphql",
  subscriptionEndpoint: "/graphql",
  staticPath,
  clientConfig: { defaultQuery },
  htmlParts: { titleTag: '<title>Millrace GraphQL</title><link rel="icon" href="data:," />' },
});

/** A page for trying queries, with every file that it needs. */
export const explorer = new Hono()
  .get("/", (c) => c.html(page))
  .get("/explorer/*", async (c) => {
    const acceptEncoding = c.req.header("Accept-Encoding");
    const file = await getStaticFile({
      staticPath,
      urlPath: c.req.path,
      acceptEncoding,
      disallowDevAssets: true,
    });
    if (!file) return c.notFound();
    if (c.req.header("If-None-Match") === file.headers.etag) return c.body(null, 304);
    return c.body(new Uint8Array(file.content), 200, { ...file.headers, vary: "Accept-Encoding" });
  });
