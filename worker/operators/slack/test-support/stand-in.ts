// Slack's chat.postMessage and incoming webhooks, as api.slack.com describes them.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const TOKEN = "xoxb-0000-stand-in-token";
const WEBHOOK_PATH = "/services/T0000/B0000/standInWebhookSecret";

function objectsIn(value: any): any[] {
  return typeof value === "object" && value ? [value, ...Object.values(value).flatMap(objectsIn)] : [];
}

function faultIn(message: any): string | undefined {
  if (!message.text && !message.blocks?.length && !message.attachments?.length) return "no_text";
  const isBad = ({ type, text }: any) =>
    ["plain_text", "mrkdwn"].includes(type) && !(text?.length >= 1 && text.length <= 3000);
  if (message.blocks?.length > 50 || objectsIn(message.blocks).some(isBad)) return "invalid_blocks";
  return objectsIn(message.attachments).some(isBad) ? "invalid_attachments" : undefined;
}

/** The mentions and links that Slack would make of a message, such as `!channel` and `https://a.example|label`. */
export function activePartsOf(message: any): string[] {
  return objectsIn(message).flatMap((part) => {
    if (part.type === "plain_text") return [];
    const texts = [part.text, part.fallback, part.pretext, part.value].filter(
      (one) => typeof one === "string",
    );
    const findsNames = (part.type === "mrkdwn" && !part.verbatim) || message.link_names;
    return texts.flatMap((one) => [
      ...[...one.matchAll(/<([^<>]*)>/g)].map((match) => match[1]),
      ...(findsNames ? (one.match(/@(channel|here|everyone)/g) ?? []) : []),
    ]);
  });
}

/** Every channel exists, except "missing". Give `connections` to a run: with it, `token` is accepted too. */
export async function startSlack() {
  const messages: any[] = [];
  const refusals: number[] = [];

  function callMethod(request: IncomingMessage, body: string): object {
    const message: any = Object.fromEntries(new URLSearchParams(body));
    const token = request.headers.authorization?.replace("Bearer ", "") ?? message.token;
    if (request.url !== "/api/chat.postMessage") return { ok: false, error: "unknown_method" };
    if (token !== TOKEN) return { ok: false, error: token ? "invalid_auth" : "not_authed" };
    if (/^#?(missing)?$/.test(message.channel ?? "")) return { ok: false, error: "channel_not_found" };
    for (const name of ["blocks", "attachments"]) message[name] &&= JSON.parse(message[name]);
    const error = faultIn(message);
    if (error) return { ok: false, error };
    return {
      ok: true,
      channel: "C0000",
      ts: `1700000000.${String(messages.push(message)).padStart(6, "0")}`,
    };
  }

  function callWebhook(request: IncomingMessage, body: string): [number, string] {
    // As a proxy in front of Slack would answer.
    if (request.url?.startsWith("/proxy/")) return [404, `Cannot POST ${request.url}`];
    if (request.url !== WEBHOOK_PATH) return [404, "no_service"];
    const message = JSON.parse(body);
    const error = faultIn(message);
    if (error) return [400, error];
    messages.push(message);
    return [200, "ok"];
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    const seconds = refusals.shift();
    const json = { "content-type": "application/json" };
    if (seconds !== undefined) {
      response.writeHead(429, { ...json, "retry-after": seconds }).end('{"ok":false,"error":"ratelimited"}');
    } else if (request.url?.startsWith("/api/")) {
      response.writeHead(200, json).end(JSON.stringify(callMethod(request, body)));
    } else {
      const [status, reply] = callWebhook(request, body);
      response.writeHead(status).end(reply);
    }
  }

  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    token: TOKEN,
    webhookUrl: url + WEBHOOK_PATH,
    connections: {
      slack_api_default: { conn_type: "slack", password: TOKEN, extra: { base_url: `${url}/api/` } },
      slack_default: { conn_type: "slackwebhook", password: url + WEBHOOK_PATH },
    },
    /** What was accepted, in order. */
    messages,
    /** Answers the next requests with 429, each with its Retry-After. */
    limit: (...seconds: number[]) => void refusals.push(...seconds),
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
