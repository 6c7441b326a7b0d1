import { setTimeout as delay } from "node:timers/promises";
import { context } from "./context.ts";
import { defer } from "./endings.ts";

const LONGEST_WAIT_IN_SLOT_MS = 10_000;
const LONGEST_SPREAD_MS = 5000;
const MOST_DEFERRALS = 20;

/**
 * Waits as long as a server asked, as with a 429. With `mayDefer` a long wait gives up the slot, and the task
 * starts again from the top. The deferral's `state` then counts the waits.
 */
export async function waitAsAsked(askedMs: number, { mayDefer = false } = {}): Promise<void> {
  const { resume, signal } = context();
  // The extra keeps tasks that were refused together from coming back together.
  const milliseconds = Math.ceil(askedMs + Math.random() * Math.min(askedMs / 4, LONGEST_SPREAD_MS));
  if (!mayDefer || askedMs <= LONGEST_WAIT_IN_SLOT_MS) return delay(milliseconds, undefined, { signal });
  const deferrals = Number(resume?.state ?? 0) + 1;
  if (deferrals > MOST_DEFERRALS) throw new Error(`the server asked for a wait ${deferrals} times in a row.`);
  defer({ delay: { milliseconds }, state: deferrals });
}
