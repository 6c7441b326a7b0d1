import { setTimeout as sleep } from "node:timers/promises";
import { describeError } from "../../db/client/errors.ts";
import type { Logger } from "../processes/log.ts";

/** Does a chore after each pause, until the signal aborts. A failure is logged once for as long as it stays the same. */
export async function repeat(
  name: string,
  pauseMs: number,
  chore: () => Promise<void>,
  { log, signal }: { log: Logger; signal: AbortSignal },
): Promise<void> {
  let lastFailure: string | undefined;
  while (await sleep(pauseMs, true, { signal }).catch(() => false)) {
    const failure = await chore().then(() => undefined, describeError);
    if (failure !== undefined && failure !== lastFailure && !signal.aborted)
      log.warn(`${name} failed: ${failure}`);
    lastFailure = failure;
  }
}
