import { Fragment } from "../fragment.ts";
import { joinWithin } from "../limits.ts";
import { formatPercent } from "../python/formatting.ts";
import { type Given, type Method, method } from "../python/functions.ts";
import { asIndent, dumpJson, escapeUnicode } from "../python/json.ts";
import { show } from "../python/printing.ts";
import { capitalize, center, replace, splitLines, strip, wordsOf } from "../python/text-methods.ts";
import {
  asDict,
  asInteger,
  asItems,
  isTrue,
  pairsOf,
  resolve,
  tuple,
  Undefined,
  type Value,
} from "../python/values.ts";

function onText(parameters: string, body: (text: string, ...args: Given[]) => Value): Method<Value> {
  return method(parameters, (value, ...args) => body(show(value), ...args));
}

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&#34;",
  "'": "&#39;",
};

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}

function quoteUrl(value: Given): string {
  return encodeURIComponent(show(value)).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

function urlencode(value: Value): string {
  if (!(value instanceof Map) && !Array.isArray(value)) return quoteUrl(value).replaceAll("%2F", "/");
  const pairs = value instanceof Map ? pairsOf(value) : value.map(asItems);
  return joinWithin(pairs, "&", (pair) => pair.map(quoteUrl).join("=").replaceAll("%20", "+"));
}

function indent(text: string, width: Given, first: Given, blank: Given): string {
  const margin = asIndent(width ?? 4n) ?? "";
  const lines = splitLines(`${text}\n`).entries();
  return joinWithin(
    lines,
    "\n",
    ([index, line]) => ((index === 0 ? isTrue(first) : line || isTrue(blank)) ? margin : "") + line,
  );
}

function truncate(text: string, length: Given, killWords: Given, end: Given, leeway: Given): string {
  const [characters, limit, ellipsis] = [[...text], asInteger(length ?? 255n), show(end ?? "...")];
  if (characters.length <= limit + asInteger(leeway ?? 5n)) return text;
  const kept = characters.slice(0, Math.max(0, limit - ellipsis.length)).join("");
  return (isTrue(killWords) || !kept.includes(" ") ? kept : kept.slice(0, kept.lastIndexOf(" "))) + ellipsis;
}

function wrapParagraph(
  paragraph: string,
  width: number,
  breakWords: boolean,
  breakHyphens: boolean,
): string[] {
  const lines = [""];
  const chunks = paragraph.split(breakHyphens ? /(\s+)|(?<=\p{L}{2}-)(?=\p{L}{2})/u : /(\s+)/);
  for (const whole of chunks.filter(Boolean)) {
    const characters = [...whole];
    let [line, at] = [lines.pop() ?? "", 0];
    while (breakWords && characters.length - at > width && whole.trim()) {
      const room = Math.max(0, width - [...line].length);
      lines.push(line + characters.slice(at, (at += room)).join(""));
      line = "";
    }
    const chunk = characters.slice(at).join("");
    const fits = line.length + chunk.length <= width || [...(line + chunk)].length <= width;
    if (line === "" || fits) lines.push(line + chunk);
    else lines.push(line, chunk.trimStart());
  }
  return lines.map((line) => line.trimEnd()).filter(Boolean);
}

const escape = onText(
  "",
  (text) => new Fragment([{ text: escapeHtml(text), isCode: false, isHtml: true, line: 0 }]),
);
const asString = method<Value>("", (value) => (value instanceof Fragment ? value : show(value)));

export const TEXT_FILTERS: Record<string, Method<Value>> = {
  raw: onText("", (text) => new Fragment([{ text, isCode: true, line: 0 }])),
  identifier: onText("", (text) => new Fragment([{ text, isCode: false, isIdentifier: true, line: 0 }])),
  string: asString,
  safe: asString,
  upper: onText("", (text) => text.toUpperCase()),
  lower: onText("", (text) => text.toLowerCase()),
  capitalize: onText("", capitalize),
  title: onText("", (text) => text.replace(/[^-\s({[<]+/g, capitalize)),
  trim: onText("chars", (text, chars) => strip(text, chars, "both")),
  center: onText("width", (text, width) => center(text, asInteger(width ?? 80n))),
  replace: onText("old new count", (text, old, fresh, count) => replace(text, show(old), show(fresh), count)),
  indent: onText("width first blank", indent),
  truncate: onText("length killwords end leeway", truncate),
  wordcount: onText("", (text) => BigInt(text.match(/[\p{L}\p{N}_]+/gu)?.length ?? 0)),
  wordwrap: onText(
    "width break_long_words wrapstring break_on_hyphens",
    (text, width, words, newline, hyphens) => {
      const [columns, separator] = [Math.max(1, asInteger(width ?? 79n)), show(newline ?? "\n")];
      return joinWithin(splitLines(text), separator, (paragraph) =>
        joinWithin(
          wrapParagraph(paragraph, columns, isTrue(words ?? true), isTrue(hyphens ?? true)),
          separator,
          String,
        ),
      );
    },
  ),
  format: (value, args, keywords) =>
    formatPercent(show(value), keywords.size > 0 ? new Map<Value, Value>(keywords) : tuple(args)),
  escape,
  e: escape,
  forceescape: escape,
  striptags: onText("", (text) => {
    const bare = wordsOf(
      text.replace(/<!--.*?(-->|$)|<[^<>]*>/gs, (tag, end) => (end === "" ? tag : "")),
    ).join(" ");
    return bare.replace(
      /&#?\w+;/g,
      (entity) =>
        Object.keys(ENTITIES).find((key) => ENTITIES[key] === entity.replace("quot", "#34")) ?? entity,
    );
  }),
  xmlattr: method("autospace", (value, autospace) => {
    const present = [...asDict(value)].filter(([, item]) => item !== null && !(item instanceof Undefined));
    const text = joinWithin(
      present,
      " ",
      ([key, item]) => `${escapeHtml(show(key))}="${escapeHtml(show(item))}"`,
    );
    return text && isTrue(autospace ?? true) ? ` ${text}` : text;
  }),
  urlencode: method("", (value) => urlencode(resolve(value))),
  tojson: method("indent", (value, width) =>
    dumpJson(value, { sortKeys: true, indent: asIndent(width) }).replace(/[<>&']/g, escapeUnicode),
  ),
};
