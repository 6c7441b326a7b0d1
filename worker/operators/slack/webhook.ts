import { connectionError, context, type Connection } from "../../index.ts";
import { payloadOf, type SlackMessage } from "./message.ts";
import { SlackRateLimit, withinRateLimit } from "./rate-limit.ts";

export interface SlackWebhookAccess {
  /** Default: "slack_default". */
  slackWebhookConnId?: string;
  /** In place of a connection. */
  webhookUrl?: string;
}

export interface SlackWebhookHook {
  /** Sends the message as it is. Put values through `escapeSlack`. */
  post(message: SlackMessage): Promise<void>;
}

const ACTION = "post to Slack's webhook";

/** The password is the whole address, or the part after the host. */
function addressOf({ connId, password, host, schema }: Connection): string {
  const secret = password?.trim();
  if (!secret) throw connectionError(connId, ACTION, "its password must be the webhook's address.");
  if (/^https?:\/\//i.test(secret)) return secret;
  const base = host?.includes("://") ? host : `${schema ?? "https"}://${host ?? "hooks.slack.com/services"}`;
  return `${base.replace(/\/+$/, "")}/${secret.replace(/^\/+/, "")}`;
}

/** With `mayDefer`, a long wait for a rate limit gives up the slot, and the task starts again from the top. */
export async function slackWebhookHook(
  access: SlackWebhookAccess = {},
  { mayDefer = false } = {},
): Promise<SlackWebhookHook> {
  const { slackWebhookConnId = "slack_default", webhookUrl } = access;
  const connection = webhookUrl === undefined ? await context().connection(slackWebhookConnId) : undefined;
  const address = connection ? addressOf(connection) : String(webhookUrl).trim();
  await context().maskSecret(address);

  async function send(body: string): Promise<void> {
    const timeout = AbortSignal.timeout(Number(connection?.extra.timeout ?? 30) * 1000);
    const response = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      // Slack sends an address that it doesn't know to its home page, which would pass for a success.
      redirect: "manual",
      signal: AbortSignal.any([context().signal, timeout]),
    });
    const reply = await response.text();
    if (response.status === 429)
      throw new SlackRateLimit(connection?.connId, Number(response.headers.get("Retry-After")) || 1);
    // Only Slack's own codes are quoted. Another server's page may repeat the path, which is the secret.
    if (!response.ok) throw new Error(`HTTP ${response.status}${/^[a-z_]+$/.test(reply) ? ` ${reply}` : ""}`);
  }

  return {
    async post(message) {
      const body = JSON.stringify(payloadOf(message));
      await withinRateLimit(() => send(body), mayDefer).catch((error: unknown) => {
        throw error instanceof SlackRateLimit ? error : connectionError(connection?.connId, ACTION, error);
      });
    },
  };
}
