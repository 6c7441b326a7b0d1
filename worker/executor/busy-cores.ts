import { readFileSync } from "node:fs";

/** Long enough for the kernel's count of idle time, which moves in steps of 10 ms. */
const shortestLookMs = 80;
const spareCores = 0.2;

function idleMs(): number {
  try {
    const [, , , , idle, waitingForDisk] = readFileSync("/proc/stat", "latin1").split(/ +/, 6);
    return (Number(idle) + Number(waitingForDisk)) * 10;
  } catch {
    return NaN;
  }
}

/** Returns a check for whether all the machine's cores have been busy since it last looked. False without /proc. */
export function watchCores(): () => boolean {
  let last = { at: performance.now(), idle: idleMs() };
  let areBusy = false;
  return () => {
    const at = performance.now();
    if (at - last.at < shortestLookMs) return areBusy;
    const idle = idleMs();
    // Some sandboxes count nothing.
    areBusy = idle > 0 && (idle - last.idle) / (at - last.at) < spareCores;
    last = { at, idle };
    return areBusy;
  };
}
