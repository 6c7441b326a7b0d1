import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { startLocalCluster } from "../db/client/cluster/index.ts";
import { connect, createPool } from "../db/client/connect.ts";
import { describeTypes } from "../db/client/describe-types.ts";
import { migrate } from "../db/client/migrator/migrate.ts";
import { describeSchema, snapshotFile } from "../web/api/graphql/schema/build.ts";

async function writeFormatted(filepath: string, text: string): Promise<void> {
  await writeFile(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}

const home = await mkdtemp(join(tmpdir(), "millrace-types-"));
const cluster = await startLocalCluster(home, { serverSettings: { fsync: "off" } });
const db = connect(cluster.url, "types");
const pool = createPool(cluster.url, "types");
try {
  await migrate(cluster.url);
  await writeFormatted(join(import.meta.dirname, "../db/client/generated.ts"), await describeTypes(db));
  await writeFormatted(snapshotFile, await describeSchema(pool));
} finally {
  await Promise.all([db.destroy(), pool.end()]);
  await cluster.stop();
  await rm(home, { recursive: true });
}
