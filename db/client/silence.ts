// A connection can stop carrying anything and stay open. No time limit tells that from a slow statement, so the server
// is asked, on a new connection, whether it is working on one.
import type { Socket } from "node:net";
import pg from "pg";

/** A large request may still be on its way, and is given time at this rate. */
const slowestBytesPerLook = 64 * 1024;
/** While the server says that it is working, it is asked ever more rarely. */
const mostLooksBetweenAsks = 8;

/** pg has these, and its types leave them out. */
type Client = pg.Client & { processID: number; readyForQuery: boolean };

interface Watch {
  read: number;
  written: number;
  /** How much had been written when the last reply was complete. */
  answered: number;
  quietLooks: number;
  askAtLook: number;
  denials: number;
}

// Behind a pooler a client is not told its backend's pid, so any backend of its kind is taken for it.
// One that waits for its client's socket is not working. The state is "disabled" without track_activities.
const isWorking = `
  select from pg_stat_activity
  where case when pg_backend_pid() = $1 then pid = $2 else application_name = current_setting('application_name') end
    and pid <> pg_backend_pid() and state not like 'idle%' and wait_event_type is distinct from 'Client'`;

/** Those that the server is sure to be doing nothing for. */
async function findForgotten(config: pg.ClientConfig, clients: Client[]): Promise<Client[]> {
  const asker = new pg.Client({ ...config, query_timeout: 5000 }) as Client;
  asker.on("error", () => undefined);
  const forgotten: Client[] = [];
  try {
    await asker.connect();
    for (const client of clients) {
      const { rowCount } = await asker.query(isWorking, [asker.processID, client.processID]);
      if (rowCount === 0) forgotten.push(client);
    }
  } catch {
    // With the server out of reach nothing is known.
  }
  void asker.end();
  return forgotten;
}

/** Cuts a pool's silent connections, so that their queries fail as on any broken one. */
export function cutWhenSilent(pool: pg.Pool, config: pg.ClientConfig, lookIntervalMs = 1500): void {
  const watches = new Map<Client, Watch>();
  let timer: NodeJS.Timeout | undefined;

  function isDue(client: Client, watch: Watch): boolean {
    const { bytesRead: read, bytesWritten: written, writableEnded } = client.connection.stream as Socket;
    if (read !== watch.read || written !== watch.written) {
      const askAtLook = 1 + Math.floor((written - watch.answered) / slowestBytesPerLook);
      Object.assign(watch, { read, written, quietLooks: 0, askAtLook, denials: 0 });
      return false;
    }
    // Its goodbye was never answered, which would keep the process from ending.
    if (writableEnded) client.connection.stream.destroy();
    return !writableEnded && !client.readyForQuery && ++watch.quietLooks >= watch.askAtLook;
  }

  async function look(): Promise<void> {
    const due = [...watches].filter(([client, watch]) => isDue(client, watch));
    const clients = due.map(([client]) => client);
    const forgotten = clients.length > 0 ? await findForgotten(config, clients) : [];
    for (const [client, watch] of due) {
      const socket = client.connection.stream as Socket;
      // The first denial may have crossed with the reply.
      watch.denials = forgotten.includes(client) && socket.bytesRead === watch.read ? watch.denials + 1 : 0;
      if (watch.denials > 1) socket.destroy();
      if (watch.denials === 0)
        watch.askAtLook = watch.quietLooks + Math.min(watch.quietLooks, mostLooksBetweenAsks);
    }
  }

  function keepLooking(): void {
    if (watches.size === 0) return;
    timer ??= setTimeout(() => {
      void look().then(() => {
        timer = undefined;
        keepLooking();
      });
    }, lookIntervalMs).unref();
  }

  pool.on("connect", (connected) => {
    const client = connected as unknown as Client;
    const watch = { read: 0, written: 0, answered: 0, quietLooks: 0, askAtLook: 1, denials: 0 };
    watches.set(client, watch);
    client.on("drain", () => (watch.answered = (client.connection.stream as Socket).bytesWritten));
    client.once("end", () => watches.delete(client));
    keepLooking();
  });
}
