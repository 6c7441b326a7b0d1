import { execFileSync, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { ClusterError } from "./error.ts";

export interface Account {
  uid: number;
  gid: number;
}

/**
 * Whom PostgreSQL's programs run as: undefined for the current user, but PostgreSQL refuses root.
 * Data that exists stays with its owner.
 */
export function serverAccount(dataFolder?: string): Account | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const owner = dataFolder ? statSync(dataFolder, { throwIfNoEntry: false }) : undefined;
  if (owner && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };
  const account = process.platform === "linux" && (lookUpAccount("postgres") ?? lookUpAccount("nobody"));
  if (account) return account;
  throw new ClusterError(
    "PostgreSQL doesn't run as root. Run Millrace as an ordinary user, or set MILLRACE_DATABASE_URL.",
  );
}

/** Gives the server's account a folder that belongs to root, as data that root copied or restored does. */
export function handOver(folder: string, account: Account | undefined): void {
  if (account && statSync(folder).uid === 0)
    execFileSync("chown", ["-R", `${account.uid}:${account.gid}`, folder]);
}

function lookUpAccount(name: string): Account | undefined {
  const id = (flag: string): number => parseInt(spawnSync("id", [flag, name], { encoding: "utf8" }).stdout);
  const uid = id("-u");
  return uid > 0 ? { uid, gid: id("-g") } : undefined;
}
