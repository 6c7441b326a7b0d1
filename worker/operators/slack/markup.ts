import type { Markup, TextPiece } from "../../index.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
/** The fields of blocks and attachments that Slack shows as text. The rest hold addresses, ids and the like. */
const TEXT_FIELDS = new Set([
  "text",
  "message",
  "fallback",
  "pretext",
  "title",
  "value",
  "footer",
  "author_name",
]);

/** Slack writes every mention and link between angle brackets, so text without them can hold neither. */
export function escapeSlack(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}

/** `opened` is what the target of the link or mention holds so far. */
function asTarget(value: string, opened: string): string {
  if (opened.trim() === "" && /^\s*[!@#]/.test(value)) {
    throw new Error(`${JSON.stringify(value)} can't start a Slack link, since that would make it a mention.`);
  }
  return escapeSlack(value).replaceAll("|", "%7C");
}

function join(pieces: readonly TextPiece[]): string {
  let opened: string | undefined;
  const parts = pieces.map(({ text, isCode }) => {
    const part = isCode ? text : opened === undefined ? escapeSlack(text) : asTarget(text, opened);
    const mark = Math.max(...["<", "|", ">"].map((character) => part.lastIndexOf(character)));
    if (mark >= 0) opened = part[mark] === "<" ? part.slice(mark + 1) : undefined;
    else if (opened?.trim() === "") opened = part;
    return part;
  });
  return parts.join("");
}

export const slackMarkup: Markup = {
  write: (pieces, path) =>
    TEXT_FIELDS.has(String(path.at(-1))) ? join(pieces) : pieces.map(({ text }) => text).join(""),
};

/** Unless told otherwise, Slack turns a plain "@channel" in a block's text into a mention. */
export function withoutAutomaticMentions(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutAutomaticMentions);
  if (typeof value !== "object" || value === null) return value;
  const copy = Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, withoutAutomaticMentions(member)]),
  );
  return copy.type === "mrkdwn" ? { ...copy, verbatim: true } : copy;
}
