import { stat } from "node:fs/promises";
import path from "node:path";
import type { SendMailOptions } from "nodemailer";
import type { Addresses, MailMessage } from "./types.ts";

const HEADER_NAME = /^[!-9;-~]+$/;
const OWN_HEADERS = /^(to|cc|bcc|from|subject|content-.*|mime-version)$/i;

function oneLine(text: string): string {
  return text.replace(/\s*[\r\n\0]\s*/g, " ").trim();
}

/** Splits at commas, semicolons and line ends, as people paste lists. */
async function readAddresses(
  option: string,
  given: Addresses = [],
): Promise<{ name: string; address: string }[]> {
  const { default: parse } = await import("nodemailer/lib/addressparser");
  const lines = [given].flat().flatMap((text) => text.split(/[\r\n]+/));
  return lines.flatMap((line) =>
    parse(line).map(({ name, address = "" }) => {
      // With no comma between two addresses, the second would be taken for a name.
      const isLost = name.includes("@") && !line.includes("<");
      if (/^[^\s@]+@[^\s@]+$/.test(address) && !isLost) return { name, address };
      throw new Error(`${JSON.stringify(line)} in ${option} is not a mail address or a list of them.`);
    }),
  );
}

async function attachmentOf(file: string): Promise<{ path: string }> {
  // An absolute path is never taken for an address to fetch.
  const place = path.resolve(file);
  const found = await stat(place).catch(() => undefined);
  if (found?.isFile()) return { path: place };
  throw new Error(`The attachment "${file}" ${found ? "is not a file" : "doesn't exist"} here (${place}).`);
}

export function checkMessage({ htmlContent, textContent, files, customHeaders = {} }: MailMessage): void {
  if (htmlContent === undefined && textContent === undefined && files === undefined)
    throw new Error("A mail needs htmlContent, textContent or files.");
  const name = Object.keys(customHeaders).find((key) => !HEADER_NAME.test(key) || OWN_HEADERS.test(key));
  if (name !== undefined) throw new Error(`${JSON.stringify(name)} can't be set in customHeaders.`);
}

export async function compose(message: MailMessage, fromEmail: string): Promise<SendMailOptions> {
  checkMessage(message);
  const [from, ...otherSenders] = await readAddresses("fromEmail", fromEmail);
  if (!from || otherSenders.length > 0) throw new Error("fromEmail must be one mail address.");
  const [to, cc, bcc, replyTo] = await Promise.all(
    (["to", "cc", "bcc", "replyTo"] as const).map((option) => readAddresses(option, message[option])),
  );
  if (![to, cc, bcc].some((list) => list?.length)) throw new Error("The mail has no recipient: to is empty.");
  const headers = Object.entries(message.customHeaders ?? {});
  return {
    ...{ from, to, cc, bcc, replyTo },
    subject: oneLine(message.subject),
    html: message.htmlContent,
    text: message.textContent,
    headers: Object.fromEntries(headers.map(([name, value]) => [name, oneLine(String(value))])),
    attachments: await Promise.all([message.files ?? []].flat().map(attachmentOf)),
    disableUrlAccess: true,
  };
}
