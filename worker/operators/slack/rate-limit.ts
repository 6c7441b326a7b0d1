import { connectionError, waitAsAsked } from "../../index.ts";

const MOST_WAITING_SECONDS = 120;

export class SlackRateLimit extends Error {
  readonly seconds: number;

  constructor(connId: string | undefined, seconds: number) {
    super(
      connectionError(connId, "send to Slack", `over its rate limit (HTTP 429) for ${seconds} s.`).message,
    );
    this.seconds = seconds;
  }
}

/** Waits as long as Slack asks and sends again, until the waits in the task's slot would add up to too much. */
export async function withinRateLimit<Result>(
  send: () => Promise<Result>,
  mayDefer: boolean,
): Promise<Result> {
  for (let waited = 0; ;) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof SlackRateLimit)) throw error;
      const seconds = Math.max(error.seconds, 0.1);
      if (waited + (mayDefer ? 0 : seconds) > MOST_WAITING_SECONDS) throw error;
      console.log(error.message);
      await waitAsAsked(seconds * 1000, { mayDefer });
      waited += seconds;
    }
  }
}
