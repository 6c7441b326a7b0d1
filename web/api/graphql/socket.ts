import { useServer } from "graphql-ws/use/ws";
import type { GraphQLSchema } from "postgraphile/graphql";
import { WebSocketServer } from "ws";
import type { Mount } from "../context.ts";
import { actorOf } from "../credentials.ts";
import { keepDigits } from "./numbers.ts";
import { limits, overLimit } from "./limits.ts";
import { createFollower } from "./live/follow.ts";
import { answer, type Operation, type Prepare } from "./operation.ts";

const goodbyeMs = 1000;

/** The graphql-ws protocol. A browser can't set a WebSocket's headers, so the token may come in connectionParams. */
export function serveSockets(
  schema: GraphQLSchema,
  prepare: Prepare,
  baseUrl: string,
): Required<Pick<Mount, "upgrade" | "stop">> {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: limits.requestBytes });
  const follow = createFollower(schema);
  const preparing = new Set<Promise<unknown>>();
  const protocol = useServer(
    {
      isProd: true,
      jsonMessageReviver: keepDigits,
      onSubscribe({ extra: { request }, connectionParams, subscriptions }, _id, payload) {
        if (Object.keys(subscriptions).length > limits.operationsPerSocket) {
          const hint = "End the subscriptions that you no longer need.";
          return [overLimit("This connection has too many operations", limits.operationsPerSocket, hint)];
        }
        const given = connectionParams?.authorization ?? connectionParams?.Authorization;
        const headers = typeof given === "string" ? { authorization: given } : request.headers;
        const operation = prepare(actorOf({ headers }, baseUrl, "graphql"), payload);
        preparing.add(operation);
        return operation.finally(() => preparing.delete(operation));
      },
      execute: (operation) => answer(operation as Operation),
      subscribe: (operation) => follow(operation as Operation),
    },
    sockets,
  );

  return {
    upgrade(request, socket, head) {
      sockets.handleUpgrade(request, socket, head, (client) => {
        // ws has closed the connection by then, with a code that says why.
        client.on("error", () => undefined);
        sockets.emit("connection", client, request);
      });
    },
    async stop() {
      const impatience = setTimeout(() => sockets.clients.forEach((client) => client.terminate()), goodbyeMs);
      await protocol.dispose();
      await Promise.all(preparing);
      clearTimeout(impatience);
    },
  };
}
