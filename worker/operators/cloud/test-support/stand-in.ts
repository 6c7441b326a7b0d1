import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { namelessConnection } from "../secret-names.ts";

/** Keeps the clouds' clients from looking for the machine's identity. Runners inherit it. */
export function stayOffTheClouds() {
  Object.assign(process.env, {
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: "/dev/null",
    AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
    METADATA_SERVER_DETECTION: "none",
    AZURE_TOKEN_CREDENTIALS: "EnvironmentCredential",
  });
}

export async function serve(answer: (request: IncomingMessage, response: ServerResponse) => unknown) {
  stayOffTheClouds();
  const server = createServer(async (request, response) => {
    try {
      await answer(request, response);
    } catch (error) {
      if (!request.socket.destroyed) console.error(error);
      response.destroy();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

/** An address at which a server of ours has just stopped listening. */
export async function deadUrl() {
  const server = await serve(() => undefined);
  await server.close();
  return server.url;
}

/** What a hook takes outside a task, from Airflow's fields. */
export function accessTo(fields: any, connId = "test") {
  return { connection: { ...namelessConnection({}), ...fields, connId } };
}
