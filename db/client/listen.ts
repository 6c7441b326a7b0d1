import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { connectionOptions } from "./connection-options.ts";

const reconnectDelayMs = 500;

export interface Listener {
  stop(): Promise<void>;
}

/**
 * Calls back for each notification, and with "" after each connection, since some may have been missed.
 * The connection is pinged, so one that has gone silent is replaced too.
 */
export function listen(
  url: string,
  channel: string,
  onNotification: (payload: string) => void,
  pingIntervalMs = 5000,
): Listener {
  const stopping = new AbortController();

  async function listenUntilBroken(): Promise<void> {
    const broken = new AbortController();
    const signal = AbortSignal.any([stopping.signal, broken.signal]);
    const client = new pg.Client({ ...connectionOptions(url, "listener"), query_timeout: pingIntervalMs });
    client.on("error", () => broken.abort());
    client.on("notification", ({ payload }) => onNotification(payload ?? ""));
    // So that stopping doesn't wait for a silent server.
    signal.addEventListener("abort", () => client.connection.stream.destroy());
    try {
      await client.connect();
      await client.query(`listen ${client.escapeIdentifier(channel)}`);
      onNotification("");
      for (;;) {
        await sleep(pingIntervalMs, undefined, { signal });
        await client.query("select");
      }
    } finally {
      // On a silent connection the goodbye would never be answered.
      client.end().catch(() => undefined);
      broken.abort();
    }
  }

  const listening = (async () => {
    while (!stopping.signal.aborted) {
      await listenUntilBroken().catch(() =>
        sleep(reconnectDelayMs, undefined, stopping).catch(() => undefined),
      );
    }
  })();

  return {
    async stop() {
      stopping.abort();
      await listening;
    },
  };
}
