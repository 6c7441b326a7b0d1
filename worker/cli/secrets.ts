import type { Command } from "commander";
import { withDatabaseUrl } from "./database/location.ts";
import { checkConnection } from "./database/session.ts";
import { projectKeyring } from "./secrets/store.ts";
import { count, remark, say } from "./terminal/streams.ts";

async function rotate({ force = false }: { force?: boolean }): Promise<void> {
  const { connect } = await import("../../db/client/connect.ts");
  const { rotateKey } = await import("../../db/client/secrets/rotate.ts");
  const { keyId, resealed, unreadable } = await withDatabaseUrl("borrow", async (url) => {
    await checkConnection(url);
    const db = connect(url, "cli");
    return rotateKey(db, projectKeyring(), force).finally(() => db.destroy());
  });
  say(`Encrypted ${count(resealed, "value")} again. The current key's id is ${keyId}`);
  if (unreadable.length > 0)
    remark(`No key opens these, so they are as they were: ${[...new Set(unreadable)].join(", ")}`);
}

export function registerRotation(program: Command): void {
  program
    .command("rotate-secret-key")
    .alias("rotate-fernet-key")
    .description("Encrypt every secret again, with the first key of MILLRACE_SECRET_KEY or else a new one")
    .option("--force", "go on although an old key is lost, and leave what it encrypted unreadable")
    .action(rotate);
}
