// "millrace/slack". See docs/integrations/slack.md.
import { defineNotifier, defineOperator, type OptionSpec } from "../../index.ts";
import { slackHook, type SlackAccess } from "./api.ts";
import { checkMessage, MESSAGE_OPTIONS, type SlackMessage } from "./message.ts";
import { reportOn } from "./report.ts";
import { slackWebhookHook, type SlackWebhookAccess } from "./webhook.ts";

export { slackHook, type SlackAccess, type SlackHook } from "./api.ts";
export { escapeSlack } from "./markup.ts";
export type { SlackMessage } from "./message.ts";
export { slackWebhookHook, type SlackWebhookAccess, type SlackWebhookHook } from "./webhook.ts";

export type SlackPostOptions = SlackMessage & SlackAccess & { channel: string };
export type SlackWebhookOptions = SlackMessage & SlackWebhookAccess;
export type SlackNotifierOptions = SlackMessage & SlackAccess & SlackWebhookAccess;

const API_OPTIONS = {
  slackConnId: { kind: "text", knownAs: ["connId"] },
  token: { kind: "text" },
} satisfies Record<keyof SlackAccess, OptionSpec>;

const WEBHOOK_OPTIONS = {
  slackWebhookConnId: { kind: "text", knownAs: ["connId", "httpConnId"] },
  webhookUrl: { kind: "text", knownAs: ["webhookToken", "url"] },
} satisfies Record<keyof SlackWebhookAccess, OptionSpec>;

/** Posts a message with a token. Its XCom names the message, for a reply's `threadTs`. */
export const slackPost = defineOperator<SlackPostOptions, { channel: string; ts: string }>({
  name: "slackPost",
  options: { ...MESSAGE_OPTIONS, ...API_OPTIONS, channel: { kind: "text", required: true } },
  validate: checkMessage,
  execute: async (options) => (await slackHook(options, { mayDefer: true })).post(options),
});

/** Posts a message to an incoming webhook. */
export const slackWebhook = defineOperator<SlackWebhookOptions>({
  name: "slackWebhook",
  options: { ...MESSAGE_OPTIONS, ...WEBHOOK_OPTIONS },
  validate: checkMessage,
  execute: async (options) => (await slackWebhookHook(options, { mayDefer: true })).post(options),
});

/** A callback for any event of a task or a DAG: green for success, red for failure, with a link to the log. */
export const slackNotifier = defineNotifier<SlackNotifierOptions>({
  name: "slackNotifier",
  options: { ...MESSAGE_OPTIONS, ...API_OPTIONS, ...WEBHOOK_OPTIONS },
  validate({ channel, slackWebhookConnId, webhookUrl }) {
    if ((channel ?? slackWebhookConnId ?? webhookUrl) === undefined)
      throw new Error("slackNotifier() needs a channel, a slackWebhookConnId or a webhookUrl.");
  },
  async notify(options, context) {
    const isWebhook = (options.slackWebhookConnId ?? options.webhookUrl) !== undefined;
    const hook = await (isWebhook ? slackWebhookHook(options) : slackHook(options));
    await hook.post({ ...options, attachments: options.attachments ?? [reportOn(context)] });
  },
});
