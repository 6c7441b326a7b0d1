import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { registerClean } from "./clean.ts";
import { withDatabaseUrl } from "./database/location.ts";
import { checkConnection } from "./database/session.ts";
import { integerFrom } from "./input/values.ts";
import { explain } from "./terminal/failure.ts";
import { remark, say } from "./terminal/streams.ts";

async function migrateDatabase(url: string): Promise<void> {
  await checkConnection(url);
  const { migrate } = await import("../../db/client/migrator/migrate.ts");
  say((await migrate(url)) > 0 ? "Migrated the database." : "The database is up to date.");
}

async function check({ retry, retryDelay }: { retry: number; retryDelay: number }): Promise<void> {
  for (let retriesLeft = retry; ; retriesLeft--) {
    try {
      await withDatabaseUrl("borrow", checkConnection);
      return say("Connection successful.");
    } catch (error) {
      if (retriesLeft === 0) throw error;
      remark(`${explain(error)} (trying again in ${retryDelay} s)`);
      await sleep(retryDelay * 1000);
    }
  }
}

export function registerDb(program: Command): void {
  const db = program.command("db").description("Set up, check, clean and query the database");

  db.command("migrate")
    .description("Create Millrace's schemas, or bring them up to this version")
    .action(() => withDatabaseUrl("create", migrateDatabase));

  db.command("check")
    .description("Check that the database can be reached")
    .option("--retry <count>", "how many more times to try", integerFrom(0), 0)
    .option("--retry-delay <seconds>", "the wait between tries", integerFrom(0), 1)
    .action(check);

  registerClean(db);

  db.command("shell")
    .description("Open psql on the database")
    .argument("[psql_arguments...]", "passed on to psql, such as -c 'table millrace.dags'")
    .allowUnknownOption()
    .action(async (args: string[]) => {
      const { runPsql } = await import("./database/psql.ts");
      process.exitCode = await withDatabaseUrl("borrow", (url) => runPsql(url, args));
    });
}
