import type { OptionSpec } from "../../index.ts";
import { slackMarkup, withoutAutomaticMentions } from "./markup.ts";

export interface SlackMessage {
  /** A name or an id. A webhook has a channel of its own. */
  channel?: string;
  /** In Slack's markup. */
  text?: string;
  blocks?: readonly object[];
  attachments?: readonly object[];
  username?: string;
  iconEmoji?: string;
  iconUrl?: string;
  /** The message to reply to. */
  threadTs?: string;
}

export const MESSAGE_OPTIONS = {
  channel: { kind: "text" },
  text: { kind: "text", markup: slackMarkup, knownAs: ["message"] },
  blocks: { kind: "any", markup: slackMarkup },
  attachments: { kind: "any", markup: slackMarkup },
  username: { kind: "text" },
  iconEmoji: { kind: "text" },
  iconUrl: { kind: "text" },
  threadTs: { kind: "text" },
} satisfies Record<keyof SlackMessage, OptionSpec>;

export function checkMessage({ text, blocks, attachments }: SlackMessage): void {
  for (const [name, list] of Object.entries({ blocks, attachments }))
    if (list !== undefined && !Array.isArray(list)) throw new Error(`${name} must be a list.`);
  if (!text && !blocks?.length && !attachments?.length)
    throw new Error("A Slack message needs text, blocks or attachments, and this one is empty.");
}

export function payloadOf(message: SlackMessage): Record<string, unknown> {
  checkMessage(message);
  return {
    channel: message.channel,
    text: message.text,
    blocks: withoutAutomaticMentions(message.blocks),
    attachments: withoutAutomaticMentions(message.attachments),
    username: message.username,
    icon_emoji: message.iconEmoji,
    icon_url: message.iconUrl,
    thread_ts: message.threadTs,
  };
}
