import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { startLocalCluster } from "../db/client/cluster/index.ts";
import { connect } from "../db/client/connect.ts";
import { describeTypes } from "../db/client/describe-types.ts";
import { migrate } from "../db/client/migrator/migrate.ts";

const target = join(import.meta.dirname, "../db/client/generated.ts");
const home = await mkdtemp(join(tmpdir(), "millrace-types-"));
const cluster = await startLocalCluster(home, { serverSettings: { fsync: "off" } });
const db = connect(cluster.url, "types");
try {
  await migrate(cluster.url);
  const options = { ...(await resolveConfig(target)), filepath: target };
  await writeFile(target, await format(await describeTypes(db), options));
} finally {
  await db.destroy();
  await cluster.stop();
  await rm(home, { recursive: true });
}
