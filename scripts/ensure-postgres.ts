// Part of a checkout's set-up: when no PostgreSQL can be found or fetched, tries the system's package manager.
import { spawnSync } from "node:child_process";
import { findOnPath } from "../db/client/cluster/conda.js";
import { ClusterError, findPostgresBinaries } from "../db/client/cluster/index.ts";
import { loadSettings, SettingsError } from "../db/client/settings.ts";

/** The commands that install the server, or none if that would take a password or another package manager. */
function installCommands(): string[][] {
  if (findOnPath("brew") && process.getuid?.() !== 0) return [["brew", "install", "postgresql@18"]];
  if (!findOnPath("apt-get")) return [];
  const asRoot = process.getuid?.() === 0 ? [] : ["sudo", "--non-interactive"];
  if (!succeeds([...asRoot, "true"], "ignore")) return [];
  const aptGet = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"];
  return [
    [...aptGet, "update"],
    [...aptGet, "install", "--no-install-recommends", "postgresql"],
  ];
}

function succeeds([command = "", ...args]: string[], stdio: "ignore" | "inherit"): boolean {
  return spawnSync(command, args, { stdio }).status === 0;
}

async function ensurePostgres(): Promise<void> {
  try {
    await findPostgresBinaries();
  } catch (error) {
    const commands = process.env.MILLRACE_POSTGRES_BIN ? [] : installCommands();
    if (commands.length === 0) throw error;
    console.error(`Installing PostgreSQL: ${commands.at(-1)?.join(" ")}`);
    for (const command of commands) succeeds(command, "inherit");
    await findPostgresBinaries();
  }
}

try {
  const configured = process.argv.includes("--unless-configured") && loadSettings().databaseUrl !== undefined;
  if (!configured) await ensurePostgres();
} catch (error) {
  if (!(error instanceof ClusterError || error instanceof SettingsError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
