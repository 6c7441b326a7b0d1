import { readFile } from "node:fs/promises";
import type { SMTPTransportOptions } from "nodemailer";
import { connectionError, flagOf, context, type Connection } from "../../index.ts";
import { compose } from "./message.ts";
import type { MailHook } from "./types.ts";

const TLS_PORT = 465;

function authOf({ login, password, extra }: Connection): SMTPTransportOptions["auth"] {
  if (extra.auth_type !== "oauth2") return login && password ? { user: login, pass: password } : undefined;
  if (typeof extra.access_token !== "string")
    throw new Error("auth_type oauth2 needs the extra access_token.");
  return { type: "OAuth2", user: login ?? String(extra.from_email), accessToken: extra.access_token };
}

async function transportOf(connection: Connection): Promise<SMTPTransportOptions> {
  const { host, port, extra } = connection;
  if (!host) throw new Error("it has no host.");
  const [noSsl, noStartTls] = [flagOf(extra.disable_ssl) ?? false, flagOf(extra.disable_tls) ?? false];
  const secure = !noSsl && (noStartTls || (port ?? TLS_PORT) === TLS_PORT);
  const timeoutMs = Number(extra.timeout ?? 30) * 1000;
  return {
    host,
    port: port ?? (secure ? TLS_PORT : 25),
    secure,
    requireTLS: !noStartTls,
    ignoreTLS: noStartTls,
    auth: authOf(connection),
    tls: {
      rejectUnauthorized: extra.ssl_context !== "none",
      ...(typeof extra.ca_file === "string" && { ca: await readFile(extra.ca_file) }),
    },
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  };
}

function adviceFor(message: string): string {
  if (/STARTTLS|wrong version number/.test(message))
    return ". For a server with no encryption, set the extras disable_ssl and disable_tls.";
  return /certificate/.test(message) ? ". To trust a private authority, set the extra ca_file." : "";
}

export async function mailHook(connId = "smtp_default"): Promise<MailHook> {
  const connection = await context().connection(connId);
  const { createTransport } = await import("nodemailer");
  return {
    async send(message) {
      const from = message.fromEmail ?? connection.extra.from_email;
      if (typeof from !== "string")
        throw connectionError(
          connId,
          "send mail",
          "there is no sender. Set its extra from_email, or fromEmail.",
        );
      const mail = await compose(message, from);
      try {
        const sent = await createTransport(await transportOf(connection)).sendMail(mail);
        console.log(`Sent ${sent.messageId} to ${sent.accepted.join(", ")}.`);
        for (const refusal of sent.rejectedErrors ?? []) console.error(refusal.message);
        return { messageId: sent.messageId, accepted: sent.accepted, rejected: sent.rejected };
      } catch (error) {
        const { message: text } = connectionError(connId, "send mail", error);
        // eslint-disable-next-line preserve-caught-error -- The client's error can hold what was sent to log in.
        throw new Error(text + adviceFor(text));
      }
    },
  };
}
