// Part of a checkout's set-up: when no PostgreSQL can be found or fetched, tries the system's package manager.
import { ClusterError, findPostgresBinaries } from "../db/client/cluster/index.ts";
import { loadSettings, SettingsError } from "../db/client/settings.ts";
import { tryInstalling } from "./system-packages.ts";

async function ensurePostgres(): Promise<void> {
  try {
    await findPostgresBinaries();
  } catch (error) {
    const names = { brew: "postgresql@18", apt: "postgresql" };
    if (process.env.MILLRACE_POSTGRES_BIN || !tryInstalling("PostgreSQL", names)) throw error;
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
