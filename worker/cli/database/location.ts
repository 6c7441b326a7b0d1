import { loadSettings } from "../../../db/client/settings.ts";
import { exitForSignal, onStopSignal } from "../terminal/signals.ts";

/**
 * What a command does when the local cluster isn't running: `borrow` starts it for that command alone,
 * `create` also makes it the first time, and `refuse` is for commands that would wait in vain.
 */
export type WhenStopped = "borrow" | "create" | "refuse";

const START_IT = "Run `millrace standalone` (-D puts it in the background)";

export async function withDatabaseUrl<T>(
  whenStopped: WhenStopped,
  use: (url: string) => Promise<T>,
): Promise<T> {
  const { databaseUrl, homeFolder } = loadSettings();
  if (databaseUrl) return use(databaseUrl);

  const local = await import("../../../db/client/cluster/index.ts");
  const url = await local.localClusterUrl(homeFolder);
  if (url) return use(url);
  if (whenStopped === "refuse") {
    throw new Error(`Millrace isn't running on ${homeFolder}. ${START_IT}, or set MILLRACE_DATABASE_URL.`);
  }
  if (whenStopped === "borrow" && !local.hasLocalCluster(homeFolder)) {
    throw new Error(
      `There is no database in ${homeFolder} yet. ${START_IT} or \`millrace db migrate\`, or set MILLRACE_DATABASE_URL.`,
    );
  }

  // The server is out of Ctrl-C's reach, so a signal during its start is put off until it can be stopped.
  let leave = (): void => undefined;
  onStopSignal((signal) => (leave = () => exitForSignal(signal)));
  const cluster = await local.borrowLocalCluster(homeFolder);
  leave();
  onStopSignal(exitForSignal);
  try {
    return await use(cluster.url);
  } finally {
    await cluster.stop();
  }
}
