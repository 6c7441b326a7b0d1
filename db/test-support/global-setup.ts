import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { startLocalCluster } from "../client/cluster/index.ts";
import { migrate } from "../client/migrator/migrate.ts";
import { createDatabase, createOwner } from "./server.ts";

declare module "vitest" {
  interface ProvidedContext {
    serverUrl: string;
  }
}

export default async function setup(project: TestProject) {
  const home = await mkdtemp(join(tmpdir(), "millrace-test-"));
  const cluster = await startLocalCluster(home, {
    // Every DROP DATABASE waits for a connection that a test has silenced while it logged in.
    serverSettings: { fsync: "off", max_connections: "300", authentication_timeout: "10" },
  });
  const teardown = async () => {
    await cluster.stop();
    await rm(home, { recursive: true });
  };
  try {
    await createOwner(cluster.url);
    await migrate(await createDatabase(cluster.url, "migrated", "template0"));
  } catch (error) {
    await teardown();
    throw error;
  }
  project.provide("serverUrl", cluster.url);
  return teardown;
}
