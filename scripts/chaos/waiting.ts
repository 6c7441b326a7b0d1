import { setTimeout as sleep } from "node:timers/promises";

/** Returns whether the condition came true in time. */
export async function comesTrue(
  condition: () => boolean | Promise<boolean>,
  limitMs: number,
): Promise<boolean> {
  for (const deadline = performance.now() + limitMs; !(await condition()); await sleep(50)) {
    if (performance.now() > deadline) return false;
  }
  return true;
}

export async function waitUntil(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
  if (!(await comesTrue(condition, 120_000))) throw new Error(`Gave up waiting until ${what}`);
}
