// "millrace/mail". See docs/integrations/mail.md.
import { type Code, defineNotifier, defineOperator, fail, type OperatorSpec } from "../../index.ts";
import { mailHook } from "./hook.ts";
import { htmlMarkup } from "./html.ts";
import { checkMessage } from "./message.ts";
import type { MailMessage } from "./types.ts";

export { mailHook } from "./hook.ts";
export { escapeHtml } from "./html.ts";
export type * from "./types.ts";

export interface EmailOptions extends MailMessage {
  /** A template, or the path of an `.html` file that holds one. */
  htmlContent?: Code;
  /** Default: "smtp_default". */
  connId?: string;
}

const OPTIONS: OperatorSpec<EmailOptions, string>["options"] = {
  to: { kind: "texts", required: true },
  subject: { kind: "text", required: true },
  htmlContent: { kind: "text", markup: htmlMarkup, scriptExtensions: [".html"], knownAs: ["html", "body"] },
  textContent: { kind: "text", knownAs: ["text"] },
  fromEmail: { kind: "text", knownAs: ["from"] },
  cc: { kind: "texts" },
  bcc: { kind: "texts" },
  replyTo: { kind: "texts" },
  files: { kind: "texts", knownAs: ["attachments"] },
  customHeaders: { kind: "object", knownAs: ["headers"] },
  connId: { kind: "text", knownAs: ["smtpConnId"] },
};

/** Sends a mail. Its XCom is the Message-ID. */
export const email = defineOperator<EmailOptions, string>({
  name: "email",
  options: OPTIONS,
  validate: checkMessage,
  async execute(options) {
    const { messageId, accepted, rejected } = await (await mailHook(options.connId)).send(options);
    // Another try would send it again to those who have it.
    if (rejected.length > 0)
      fail(`The mail went to ${accepted.join(", ")}, but not to ${rejected.join(", ")}.`);
    return messageId;
  },
});

/** A callback that sends a mail of your own wording. */
export const emailNotifier = defineNotifier<EmailOptions>({
  name: "emailNotifier",
  options: OPTIONS,
  notify: async (options) => (await mailHook(options.connId)).send(options),
});
