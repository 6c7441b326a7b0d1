import { connectionError, context, importPeer, type Connection } from "../../index.ts";
import { payloadOf, type SlackMessage } from "./message.ts";
import { SlackRateLimit, withinRateLimit } from "./rate-limit.ts";

export interface SlackAccess {
  /** Default: "slack_api_default". */
  slackConnId?: string;
  /** In place of the connection's password. The default connection then need not exist. */
  token?: string;
}

export interface SlackHook {
  /** Sends the message as it is. Put values through `escapeSlack`. */
  post(message: SlackMessage): Promise<{ channel: string; ts: string }>;
  /** Any method of the Web API, such as "reactions.add". */
  call<Result = Record<string, unknown>>(method: string, args?: Record<string, unknown>): Promise<Result>;
}

const DEFAULT_CONN_ID = "slack_api_default";
const ADVICE: Record<string, string> = {
  invalid_auth: "Slack doesn't accept the token",
  channel_not_found: "there is no such channel, or it is private and the app is not in it",
  not_in_channel: "invite the app to the channel",
  missing_scope: "the token lacks a scope; posting needs chat:write",
};

async function findConnection({ slackConnId, token }: SlackAccess): Promise<Connection | undefined> {
  const { connection, render } = context();
  const isOptional = slackConnId === undefined && token !== undefined;
  if (isOptional && !(await render(`{{ 'yes' if conn.get('${DEFAULT_CONN_ID}', none) }}`))) return undefined;
  return connection(slackConnId ?? DEFAULT_CONN_ID);
}

/** With `mayDefer`, a long wait for a rate limit gives up the slot, and the task starts again from the top. */
export async function slackHook(access: SlackAccess = {}, { mayDefer = false } = {}): Promise<SlackHook> {
  const slack = await importPeer("@slack/web-api", () => import("@slack/web-api"));
  const { connId, password, extra = {} } = (await findConnection(access)) ?? {};
  const token = (access.token ?? password)?.trim();
  if (!token)
    throw connectionError(connId, "call Slack", "there is no token. It is the connection's password.");
  await context().maskSecret(token);
  const client = new slack.WebClient(token, {
    slackApiUrl: extra.base_url as string | undefined,
    timeout: Number(extra.timeout ?? 30) * 1000,
    logLevel: slack.LogLevel.ERROR,
    allowAbsoluteUrls: false,
    // Its own retries would go on for half an hour, and could post twice.
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  });

  function explain(error: unknown, method: string): Error {
    if (error instanceof slack.WebAPIRateLimitedError) return new SlackRateLimit(connId, error.retryAfter);
    const { error: code, response_metadata } = error instanceof slack.WebAPIPlatformError ? error.data : {};
    const details = [code, ADVICE[code ?? ""], ...(response_metadata?.messages ?? [])].filter(Boolean);
    return connectionError(connId, `call Slack's ${method}`, code ? details.join(": ") : error);
  }

  const call = <Result>(method: string, args?: Record<string, unknown>): Promise<Result> =>
    withinRateLimit(
      () =>
        client
          .apiCall(method, args)
          .catch((error) => Promise.reject(explain(error, method))) as Promise<Result>,
      mayDefer,
    );
  return {
    call,
    async post(message) {
      const { channel, ts } = await call<{ channel: string; ts: string }>(
        "chat.postMessage",
        payloadOf(message),
      );
      return { channel, ts };
    },
  };
}
