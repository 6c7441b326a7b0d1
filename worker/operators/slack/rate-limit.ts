import { setTimeout } from "node:timers/promises";
import { connectionError, context, defer } from "../../index.ts";

const MOST_WAITING_SECONDS = 120;
const LONGEST_WAIT_IN_SLOT_SECONDS = 10;
const MOST_DEFERRALS = 20;

export class SlackRateLimit extends Error {
  readonly seconds: number;

  constructor(connId: string | undefined, seconds: number) {
    super(
      connectionError(connId, "send to Slack", `over its rate limit (HTTP 429) for ${seconds} s.`).message,
    );
    this.seconds = seconds;
  }
}

/** Waits as long as Slack asks and sends again, until the waits would add up to more than `patience` seconds. */
export async function withinRateLimit<Result>(
  send: () => Promise<Result>,
  patience = MOST_WAITING_SECONDS,
): Promise<Result> {
  try {
    return await send();
  } catch (error) {
    if (!(error instanceof SlackRateLimit)) throw error;
    // The extra keeps tasks that were refused together from coming back together.
    const seconds = Math.max(error.seconds, 0.1) * (1 + Math.random() / 4);
    if (seconds > patience) throw error;
    console.log(error.message);
    await setTimeout(seconds * 1000, undefined, { signal: context().signal });
    return withinRateLimit(send, patience - seconds);
  }
}

/** For an operator, which can give up its slot for a long wait. */
export async function deferringLongWaits<Result>(
  send: (patience: number) => Promise<Result>,
): Promise<Result> {
  try {
    return await send(LONGEST_WAIT_IN_SLOT_SECONDS);
  } catch (error) {
    const deferrals = Number(context().resume?.state ?? 0);
    if (!(error instanceof SlackRateLimit) || deferrals >= MOST_DEFERRALS) throw error;
    console.log(error.message);
    return defer({ delay: { seconds: error.seconds + Math.random() * 5 }, state: deferrals + 1 });
  }
}
