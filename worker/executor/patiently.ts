import { setTimeout as sleep } from "node:timers/promises";
import { describeError, isTransient } from "../../db/client/errors.ts";

/** Repeats a database call through an outage or a lock, for as long as its answer is wanted. */
export async function patiently<T>(attempt: () => Promise<T>, isWanted: () => boolean): Promise<T> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!isTransient(error) || !isWanted()) throw new Error(describeError(error), { cause: error });
      await sleep(200);
    }
  }
}
