import { createHash, randomInt, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ClusterBusyError } from "./error.ts";
import type { ClusterPaths } from "./home.ts";
import { findLiveProcess } from "./processes.ts";

const ATTEMPTS = 5;

/**
 * Makes this process the cluster's only owner, and returns the function that gives it up.
 * Each contender leaves a claim and then looks for others, so two can't both see none. A claim counts only
 * while its process lives. Two that collide both withdraw, and try again at different times.
 */
export async function takeOwnership(paths: ClusterPaths): Promise<() => void> {
  mkdirSync(paths.owners, { recursive: true });
  const claim = `${claimPrefix(paths, process.pid)}${randomUUID()}`;
  const release = (): void => rmSync(path.join(paths.owners, claim), { force: true });

  for (let attempt = 1; ; attempt++) {
    writeFileSync(path.join(paths.owners, claim), "");
    const others = readdirSync(paths.owners).filter((name) => name !== claim);
    const rival = others.find((name) => name.startsWith(claimPrefix(paths, parseInt(name))));
    if (!rival) {
      for (const stale of others) rmSync(path.join(paths.owners, stale), { force: true });
      return release;
    }
    release();
    if (attempt === ATTEMPTS) {
      throw new ClusterBusyError(
        `Millrace is already running on ${path.dirname(paths.folder)} (process ${parseInt(rival)}). ` +
          "Stop that one first, or set MILLRACE_HOME to another folder.",
      );
    }
    await sleep(randomInt(10, 100));
  }
}

/** Names one life of a process in one folder, so that a copied home doesn't inherit its owner. */
function claimPrefix(paths: ClusterPaths, pid: number): string {
  const identity = `${statSync(paths.owners).ino} ${findLiveProcess(pid)?.birth}`;
  return `${pid}-${createHash("sha256").update(identity).digest("hex").slice(0, 16)}-`;
}
