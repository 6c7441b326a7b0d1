// Work that goes on in another system, and so outlives the task's process.
import type { AttemptBrief, Host } from "../attempt.ts";

export function jobKeyOf({ dagId, runId, taskId, mapIndex, firstStartedAt }: AttemptBrief): string {
  const identity = JSON.stringify([dagId, runId, taskId, mapIndex, Date.parse(firstStartedAt)]);
  // Loaded on use, to keep a runner's start quick.
  return process.getBuiltinModule("node:crypto").hash("sha256", identity).slice(0, 32);
}

export async function cancelOnKill<Result>(
  host: Host,
  work: () => Promise<Result>,
  cancel: () => unknown,
): Promise<Result> {
  const { signal } = host;
  signal.throwIfAborted();
  host.expectCleanUp();
  const killed = Promise.withResolvers<never>();
  const onAbort = (): void => killed.reject(signal.reason);
  signal.addEventListener("abort", onAbort);
  try {
    return await Promise.race([killed.promise, (async () => work())()]);
  } catch (error) {
    if (!signal.aborted) throw error;
    try {
      await cancel();
    } catch (failure) {
      console.error(`What the task had started could not be cancelled, and may go on. ${String(failure)}`);
    }
    throw signal.reason;
  } finally {
    signal.removeEventListener("abort", onAbort);
  }
}
