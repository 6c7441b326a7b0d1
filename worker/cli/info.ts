import os from "node:os";
import type { Command } from "commander";
import { loadSettings, maskPasswords } from "../../db/client/settings.ts";
import { withSession } from "./database/session.ts";
import { explain } from "./terminal/failure.ts";
import { type OutputOptions, outputOption, printDetails } from "./terminal/output.ts";
import { installedVersion } from "./version.ts";

/** People ask for this when something is wrong, so a database that is out of reach is part of the answer. */
function serverVersion(): Promise<string | undefined> {
  return withSession(async (session) => (await session.column("show server_version"))[0]).catch(explain);
}

async function info(options: OutputOptions): Promise<void> {
  const { projectFolder, dagsFolder, homeFolder, databaseUrl } = loadSettings();
  const facts = {
    millrace: installedVersion(),
    node: `${process.versions.node} (${process.execPath})`,
    postgresql: await serverVersion(),
    system: `${os.type()} ${os.release()} ${os.arch()}`,
    project: projectFolder,
    dags: dagsFolder,
    home: homeFolder,
    database: databaseUrl ? maskPasswords(databaseUrl) : "the local cluster",
  };
  await printDetails(facts, options);
}

export function registerInfo(program: Command): void {
  program
    .command("info")
    .description("Show the versions and folders in use, as for a bug report")
    .addOption(outputOption())
    .action(info);
}
