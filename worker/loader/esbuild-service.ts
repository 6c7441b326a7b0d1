// esbuild works in a process of its own, which would stay, and be pinged each second, for as long as ours does.
import type * as Esbuild from "esbuild";

const IDLE_MS = 30_000;

let users = 0;
let idleTimer: NodeJS.Timeout | undefined;

/** Ends the process once nobody has used it for a while. The next build starts another. */
export async function withEsbuild<T>(use: (esbuild: typeof Esbuild) => Promise<T>): Promise<T> {
  const esbuild = await import("esbuild");
  users++;
  clearTimeout(idleTimer);
  try {
    return await use(esbuild);
  } finally {
    if (--users === 0) idleTimer = setTimeout(() => void esbuild.stop(), IDLE_MS).unref();
  }
}
