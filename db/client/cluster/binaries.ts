import { spawnSync } from "node:child_process";
import { existsSync, globSync, realpathSync } from "node:fs";
import path from "node:path";
import { OLDEST_MAJOR } from "../postgres-version.ts";
import { type Account, serverAccount } from "./account.ts";
import { cacheFolder, fetchFromConda, findOnPath, pathFolders } from "./conda.js";
import { ClusterError } from "./error.ts";

const FETCHED_MAJOR = 18;

/** Where packagers keep the server, mostly off the PATH. */
const USUAL_FOLDERS = [
  "/usr/lib/postgresql/*/bin",
  "/usr/pgsql-*/bin",
  "/usr/libexec/postgresql*",
  "/opt/homebrew/opt/postgresql*/bin",
  "/usr/local/opt/postgresql*/bin",
  "/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
  "/Applications/Postgres.app/Contents/Versions/*/bin",
];

export interface PostgresBinaries {
  major: number;
  folder: string;
  postgres: string;
  initdb: string;
  psql: string;
}

export interface BinariesWanted {
  /** Only this major version will do, since it made the data. */
  major?: number;
  /** Looked at before the PATH. */
  lastFolder?: string;
  account?: Account;
}

/** The programs of PostgreSQL: those in MILLRACE_POSTGRES_BIN, else installed ones, else fetched ones. */
export async function findPostgresBinaries(wanted: BinariesWanted = {}): Promise<PostgresBinaries> {
  const account = wanted.account ?? serverAccount();
  const chosenFolder = process.env.MILLRACE_POSTGRES_BIN;
  if (chosenFolder) return checkChosen(path.resolve(chosenFolder), wanted, account);

  for (const folder of [...(wanted.lastFolder ? [wanted.lastFolder] : []), ...pathFolders()]) {
    const binaries = inspect(folder, account);
    if (binaries && suits(binaries, wanted)) return binaries;
  }
  const cached = globSync("postgresql-*", { cwd: cacheFolder() });
  const [newest] = [
    ...globSync(USUAL_FOLDERS),
    ...cached.map((name) => path.join(cacheFolder(), name, "bin")),
  ]
    .flatMap((folder) => inspect(folder, account) ?? [])
    .filter((binaries) => suits(binaries, wanted))
    .sort((a, b) => b.major - a.major);
  if (newest) return newest;

  const fetchedFolder = await fetchFromConda("postgresql", wanted.major ?? FETCHED_MAJOR);
  const fetched = fetchedFolder && inspect(fetchedFolder, account);
  if (fetched) return fetched;
  // Another database is no way out for someone who has data, and a system's upgrade may have dropped the package.
  const otherwise = wanted.major
    ? "or install micromamba, with which Millrace fetches it, or set MILLRACE_POSTGRES_BIN to its bin folder. " +
      "The data is as it was. To move it to a newer PostgreSQL afterwards, see docs/runbook.md."
    : "or set MILLRACE_POSTGRES_BIN or MILLRACE_DATABASE_URL.";
  throw new ClusterError(
    `Millrace needs ${requirement(wanted)}: run \`${installCommand(wanted.major)}\`, ${otherwise}`,
  );
}

/** A psql, for which a machine that only connects to a server needs no server programs. */
export async function findPsql(): Promise<string> {
  const onPath = process.env.MILLRACE_POSTGRES_BIN ? undefined : findOnPath("psql");
  return onPath ?? (await findPostgresBinaries()).psql;
}

function checkChosen(folder: string, wanted: BinariesWanted, account: Account | undefined): PostgresBinaries {
  const binaries = inspect(folder, account);
  if (binaries && suits(binaries, wanted)) return binaries;
  const problem = binaries
    ? `holds PostgreSQL ${binaries.major}, but Millrace needs ${requirement(wanted)}`
    : `doesn't hold postgres, initdb and psql that ${account ? `the server's user (uid ${account.uid})` : "you"} can run`;
  throw new ClusterError(`MILLRACE_POSTGRES_BIN is ${folder}, which ${problem}. Change it or unset it.`);
}

function inspect(candidate: string, account: Account | undefined): PostgresBinaries | undefined {
  if (!existsSync(path.join(candidate, "postgres"))) return undefined;
  const postgres = realpathSync(path.join(candidate, "postgres"));
  const folder = path.dirname(postgres);
  const initdb = path.join(folder, "initdb");
  const psql = path.join(folder, "psql");
  if (!existsSync(initdb) || !existsSync(psql)) return undefined;
  const { stdout, status } = spawnSync(postgres, ["--version"], { ...account, cwd: "/", encoding: "utf8" });
  const major = status === 0 && /\(PostgreSQL\) (\d+)/.exec(stdout)?.[1];
  return major ? { major: Number(major), folder, postgres, initdb, psql } : undefined;
}

function suits({ major }: PostgresBinaries, wanted: BinariesWanted): boolean {
  return wanted.major ? major === wanted.major : major >= OLDEST_MAJOR;
}

function requirement({ major }: BinariesWanted): string {
  return major ? `PostgreSQL ${major}, which made its data` : `PostgreSQL ${OLDEST_MAJOR} or later`;
}

function installCommand(major: number | undefined): string {
  if (process.platform === "darwin") return `brew install postgresql@${major ?? FETCHED_MAJOR}`;
  const sudo = process.getuid?.() === 0 ? "" : "sudo ";
  if (findOnPath("dnf")) return `${sudo}dnf install postgresql${major ?? ""}-server`;
  if (findOnPath("apk")) return `${sudo}apk add postgresql${major ?? ""}`;
  return `${sudo}apt-get install postgresql${major ? `-${major}` : ""}`;
}
