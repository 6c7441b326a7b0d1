import type { HttpBindings } from "@hono/node-server";
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";

/**
 * Hono's limit copies a request that states no length, and Node's Request can't copy the adapter's light one.
 * Replacing the global Request would cure that, and break openid-client.
 */
export function limitBody(maxSize: number, refuse: (c: Context) => Response): MiddlewareHandler {
  const limit = bodyLimit({
    maxSize,
    onError(c) {
      // The abandoned stream would pause the socket, and the caller's next request on it would be lost.
      (c.env as HttpBindings).incoming.removeAllListeners("data").resume();
      return refuse(c);
    },
  });
  return (c, next) => {
    const { url, method, headers } = c.req.raw;
    if (!headers.has("content-length"))
      c.req.raw = new Request(url, { method, headers, body: c.req.raw.body, duplex: "half" });
    return limit(c, next);
  };
}
