import { setImmediate as nextTurn } from "node:timers/promises";

const largestResidentBytes = 512 * 1024 * 1024;
const memoryCheckIntervalMs = 100;
let memoryCheckedAt = 0;

export function countResources(): number {
  return process.getActiveResourcesInfo().length;
}

/** Whether timers, sockets or children remain that could act during another attempt. */
export async function hasStrays(resourcesBefore: number): Promise<boolean> {
  // A timer that has just fired, or a handle that is closing, is counted for another turn or two.
  for (let turn = 0; countResources() > resourcesBefore; turn++) {
    if (turn === 3) return true;
    await nextTurn();
  }
  return false;
}

export function hasGrownLarge(): boolean {
  if (performance.now() - memoryCheckedAt < memoryCheckIntervalMs) return false;
  memoryCheckedAt = performance.now();
  return process.memoryUsage.rss() > largestResidentBytes;
}
