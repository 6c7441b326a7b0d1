import { readFileSync } from "node:fs";

/** Long enough for the kernel's count of idle time, which moves in steps of 10 ms. */
const shortestLookMs = 80;
const longestLookMs = 400;
const spareCores = 0.2;

function idleMs(): number {
  try {
    const [, , , , idle, waitingForDisk] = readFileSync("/proc/stat", "latin1").split(/ +/, 6);
    return (Number(idle) + Number(waitingForDisk)) * 10;
  } catch {
    return NaN;
  }
}

/**
 * Returns a check for whether all the machine's cores have been busy since it last looked. After a long pause it
 * says so until it has had time to see. Without /proc it never does.
 */
export function watchCores(readIdleMs = idleMs, now = (): number => performance.now()): () => boolean {
  let last = { at: -Infinity, idle: 0 };
  let areBusy = false;
  return () => {
    const at = now();
    const elapsedMs = at - last.at;
    if (elapsedMs < shortestLookMs) return areBusy;
    const idle = readIdleMs();
    // Some sandboxes count nothing.
    areBusy = idle > 0 && (elapsedMs > longestLookMs || (idle - last.idle) / elapsedMs < spareCores);
    last = { at, idle };
    return areBusy;
  };
}
