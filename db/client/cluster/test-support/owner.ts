// Owns a cluster as `standalone` does: prints its URL, and on Ctrl-C uses it once more before stopping it.
import pg from "pg";
import { startLocalCluster } from "../index.ts";

const [home = "", uid] = process.argv.slice(2);
if (uid && process.getuid?.() === 0) {
  process.setgid?.(Number(uid));
  process.setuid?.(Number(uid));
}

const cluster = await startLocalCluster(home, { serverSettings: { fsync: "off" } });
process.once("SIGINT", async () => {
  const client = new pg.Client(cluster.url);
  await client.connect();
  await client.query("select 1");
  await client.end();
  await cluster.stop();
});
process.once("SIGUSR2", () => process.exit(3));
console.log(cluster.url);
