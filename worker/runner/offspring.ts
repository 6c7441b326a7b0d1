import childProcess from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { syncBuiltinESMExports } from "node:module";
import { markerName, watchOffspring } from "../processes/process-tree.ts";

export interface Offspring {
  forget(): void;
  /** Whether a process that was started since `forget` lives on, though detached or put in the background. */
  remain(): boolean;
}

/** Looking through the system's processes costs more than a small task does, so it is done only after a spawn. */
export function trackOffspring(): Offspring {
  const marker = process.env[markerName] ?? "";
  let check: (() => boolean) | undefined;
  const beforeSpawn = (): void => {
    check ??= watchOffspring(marker);
  };

  subscribe("child_process", beforeSpawn);
  // The blocking calls publish nothing on that channel.
  for (const name of ["spawnSync", "execSync", "execFileSync"] as const) {
    const noticing = new Proxy(childProcess[name], {
      apply: (target, self, args): unknown => (beforeSpawn(), Reflect.apply(target, self, args)),
    });
    Object.assign(childProcess, { [name]: noticing });
  }
  syncBuiltinESMExports();

  return { forget: () => (check = undefined), remain: () => check?.() ?? false };
}
