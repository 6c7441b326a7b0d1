// V8 keeps the heap that a burst of work needed, over 100 MB after a start, until the next burst makes it collect.
import { flushCompileCache } from "node:module";
import { setImmediate as nextTurn } from "node:timers/promises";
import { getHeapStatistics } from "node:v8";

const QUIET_MS = 15_000;
/** The share of the time that a quiet process may spend working. */
const QUIET_UTILIZATION = 0.03;
/** Collecting stops the process for tens of milliseconds, which less than this is not worth. */
const WORTHWHILE_BYTES = 10 * 1024 * 1024;

const heapBytes = (): number => getHeapStatistics().total_physical_size;

/** Compacts the heap and shrinks its young generation. The session is within the process, and opens no port. */
async function releaseSpareMemory(): Promise<void> {
  // Node holds each module's cached code until it has been written.
  flushCompileCache();
  const session = new (await import("node:inspector/promises")).Session();
  session.connect();
  try {
    await session.post("HeapProfiler.collectGarbage");
  } finally {
    // Disconnecting from within the reply would deadlock.
    await nextTurn();
    session.disconnect();
  }
}

/** Releases spare memory whenever the heap has grown and the process has then gone quiet. */
export function releaseMemoryWhenQuiet(onFailure: (error: unknown) => void): void {
  let settledBytes = 0;
  let lastLook = performance.eventLoopUtilization();
  setInterval(() => {
    const isQuiet = performance.eventLoopUtilization(lastLook).utilization < QUIET_UTILIZATION;
    lastLook = performance.eventLoopUtilization();
    if (!isQuiet || heapBytes() - settledBytes < WORTHWHILE_BYTES) return;
    void releaseSpareMemory()
      .catch(onFailure)
      .then(() => (settledBytes = heapBytes()));
  }, QUIET_MS).unref();
}
