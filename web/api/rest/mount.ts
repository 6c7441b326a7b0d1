import { getRequestListener, type HttpBindings, RequestError } from "@hono/node-server";
import { Hono } from "hono";
import { limitBody } from "../body-limit.ts";
import type { Mount, WebContext } from "../context.ts";
import { apiBrowser } from "./browser.ts";
import { answerWith, jsonResponse } from "./layer/answer.ts";
import { splitEndpoint } from "./layer/document.ts";
import { Refusal, refusalFor } from "./layer/errors.ts";
import { routerPattern } from "./layer/paths.ts";
import { routeGroups } from "./routes/index.ts";

const largestBodyMiB = 4;

export async function mountRest(context: WebContext): Promise<Mount> {
  function refuse(err: unknown): Response {
    const refusal =
      err instanceof RequestError ? new Refusal(400, "This is not a valid URL") : refusalFor(err);
    if (!refusal) context.log.error({ err }, "Could not answer a REST request");
    const { status = 500, detail = "The webserver's log says what went wrong" } = refusal ?? {};
    const response = jsonResponse(JSON.stringify({ detail }), status);
    if (status === 401) response.headers.set("WWW-Authenticate", "Bearer");
    return response;
  }

  const app = new Hono<{ Bindings: HttpBindings }>({ strict: false });
  const limit = limitBody(largestBodyMiB * 2 ** 20, () =>
    refuse(new Refusal(413, `A request's body has at most ${largestBodyMiB} MiB`)),
  );

  for (const [endpoint, route] of Object.values(routeGroups).flat()) {
    const [method, path] = splitEndpoint(endpoint);
    const pattern = routerPattern(path);
    if ("answer" in route) {
      app.on(method, pattern, async () => jsonResponse(await route.answer(context)));
    } else {
      const answer = answerWith(path, route, context);
      if (route.body) app.on(method, pattern, limit);
      app.on(method, pattern, (c) => answer(c.req.raw, c.req.param(), c.env.incoming));
    }
  }
  app.route("/", apiBrowser());
  app.notFound((c) =>
    refuse(new Refusal(404, `There is no route ${c.req.method} ${c.req.path}. See /docs.`)),
  );
  app.onError(refuse);
  return { handle: getRequestListener(app.fetch, { errorHandler: refuse, overrideGlobalObjects: false }) };
}
