import { createClient } from "graphql-ws";
import { expect, onTestFinished } from "vitest";
import WebSocket from "ws";

/** Talks to /graphql as the holder of whatever `token` returns when asked. */
export function clientOf(web: { origin: string }, token: () => string | undefined) {
  const credentials = (): Record<string, string> => (token() ? { authorization: `Bearer ${token()}` } : {});

  const post = (body: string | Uint8Array, headers: Record<string, string> = credentials()) =>
    fetch(`${web.origin}/graphql`, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", ...headers },
    });

  async function ask(query: string, variables?: object): Promise<any> {
    const response = await post(JSON.stringify({ query, variables }));
    expect(response.status, query).toBeLessThan(500);
    return response.json();
  }

  async function data(query: string, variables?: object) {
    const result = await ask(query, variables);
    expect(result.errors, query).toBeUndefined();
    return result.data;
  }

  /** The first error, with its extensions spread out. */
  async function error(query: string, variables?: object) {
    const [first] = (await ask(query, variables)).errors ?? [];
    return first && { message: first.message, ...first.extensions };
  }

  function connect(headers?: Record<string, string>) {
    const socket = createClient({
      url: `${web.origin.replace("http", "ws")}/graphql`,
      connectionParams: headers ? {} : credentials(),
      retryAttempts: 0,
      webSocketImpl: class extends WebSocket {
        constructor(url: string, protocol: string) {
          super(url, protocol, { headers });
        }
      },
    });
    onTestFinished(() => socket.dispose());
    return socket;
  }

  /** Collects a subscription's events until the test ends. */
  function watch(query: string, variables?: Record<string, unknown>, socket = connect()) {
    const seen = { events: [] as any[], codes: [] as unknown[], hasEnded: false, stop: () => {} };
    const note = (errors: any) =>
      seen.codes.push(...[errors].flat().map((each) => each.extensions?.code ?? each.code));
    seen.stop = socket.subscribe(
      { query, variables },
      {
        next: (result) =>
          result.errors ? note(result.errors) : seen.events.push(Object.values(result.data!)[0]),
        error: (errors) => void (note(errors), (seen.hasEnded = true)),
        complete: () => void (seen.hasEnded = true),
      },
    );
    return seen;
  }

  return { post, ask, data, error, connect, watch };
}
