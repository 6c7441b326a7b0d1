// The ways in which a secret turns up in text.
import { inspect } from "node:util";
import { percentEncode } from "../../db/client/secrets/connection-formats.ts";

/** Anything shorter would hide ordinary text, and give itself away by where it did. */
export const SHORTEST_SECRET = 4;
/** A bare piece of base64 needs more length before it is unlikely to turn up by chance. */
const SHORTEST_FRAGMENT = 6;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

function inAsciiJson(text: string): string {
  const escape = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return inJson(text).replace(/[^ -~]/g, escape);
}

function inUrls(text: string): string[] {
  const strict = percentEncode(text);
  const url = new URL("http://host");
  url.password = url.search = text;
  return [
    strict,
    strict.replaceAll("%2F", "/"),
    strict.replaceAll("%20", "+"),
    strict.replace(/%../g, (escape) => escape.toLowerCase()),
    encodeURIComponent(text),
    encodeURI(text),
    new URLSearchParams({ "": text }).toString().slice(1),
    url.password,
    url.search.slice(1),
  ];
}

/** As templates write it into a command, as `set -x` prints it, and as SQL quotes it. */
function inQuotes(text: string): string[] {
  return [
    text.replace(/'|\\(?=\n|$)/g, (found) => (found === "'" ? `'"'"'` : "\\''")),
    text.replaceAll("'", "'\\''"),
    text.replaceAll("'", "''"),
    text.replace(/[\\$`"]/g, "\\$&"),
    text.replace(/[\\$`]/g, "\\$&"),
    text.replace(/[\\']/g, "\\$&"),
    text.replace(/[\\']/g, "$&$&"),
    text.replace(/[\\']/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r"),
    inspect(text, { breakLength: Infinity, maxStringLength: null }).slice(1, -1),
  ];
}

/** Alone, in the lines that `base64` breaks it into, and at each offset within a longer text such as login:password. */
function inBase64(text: string): string[] {
  const bytes = Buffer.from(text);
  const alone = bytes.toString("base64");
  const fragments = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [alone, ...fragments, ...(fragments[0]?.match(/.{1,76}/g) ?? [])]
    .filter((spelling) => spelling.length >= SHORTEST_FRAGMENT)
    .flatMap((spelling) => [spelling, spelling.replaceAll("+", "-").replaceAll("/", "_")]);
}

export function spellingsOf(given: string): string[] {
  const secret = given.toWellFormed();
  const escaped = inJson(secret);
  const lines = secret.split(/[\r\n]+/).map((line) => line.trim());
  const spellings = [
    secret,
    ...lines.flatMap((line) => [line, ...inQuotes(line)]),
    ...inQuotes(secret),
    escaped,
    inJson(escaped),
    inAsciiJson(secret),
    escaped.replaceAll("/", "\\/"),
    ...[...new Set([secret, escaped, inAsciiJson(secret)])].flatMap(inUrls),
    ...inBase64(secret),
    // As MySQL gets a text with a backslash.
    Buffer.from(secret).toString("hex"),
  ];
  return [...new Set(spellings)].filter((spelling) => spelling.length >= SHORTEST_SECRET);
}
