import { fail } from "../errors.ts";
import { checkSize, joinWithin } from "../limits.ts";
import { pad } from "./formatting.ts";
import { type Given, type Method, method } from "./functions.ts";
import { asInteger, asItems, asText, isTrue, tuple } from "./values.ts";

/** Python's line ends and white space, for character classes. JavaScript's \s is not quite the same. */
const LINE_ENDS = String.raw`\n-\r\x1c-\x1e\x85\u2028\u2029`;
const SPACES = String.raw`${LINE_ENDS}\t\x1f\p{Zs}`;
const ONLY_SPACES = new RegExp(`^[${SPACES}]+$`, "u");
const WORD = new RegExp(`[^${SPACES}]+`, "gu");
const LINE = new RegExp(String.raw`([^${LINE_ENDS}]*)(?:\r\n|[${LINE_ENDS}]|$)`, "g");

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function strip(text: string, characters: Given, sides: "start" | "end" | "both"): string {
  const unwanted = characters === undefined || characters === null ? undefined : new Set(asText(characters));
  const isKept = (character: string): boolean => !(unwanted?.has(character) ?? ONLY_SPACES.test(character));
  const all = [...text];
  if (!all.some(isKept)) return "";
  return all
    .slice(
      sides === "end" ? 0 : all.findIndex(isKept),
      sides === "start" ? all.length : all.findLastIndex(isKept) + 1,
    )
    .join("");
}

export function replace(text: string, old: string, fresh: string, count: Given): string {
  const parts = old === "" ? ["", ...text, ""] : text.split(old);
  const limit = asInteger(count ?? -1n);
  const replaced = joinWithin(limit < 0 ? parts : parts.slice(0, limit + 1), fresh, String);
  return limit < 0 ? replaced : [replaced, ...parts.slice(limit + 1)].join(old);
}

export function capitalize(text: string): string {
  const [first = "", ...rest] = text;
  return first.toUpperCase() + rest.join("").toLowerCase();
}

export function center(text: string, width: number, fill = " "): string {
  const length = [...text].length;
  // Python puts the odd space on the left when the width is odd.
  return pad(width % 2 === 1 && width > length && length % 2 === 0 ? fill + text : text, width, "^", fill);
}

export function splitLines(text: string, keepEnds = false): string[] {
  return [...text.matchAll(LINE)]
    .filter(([whole]) => whole !== "")
    .map(([whole, line = ""]) => (keepEnds ? whole : line));
}

export function reverseText(text: string): string {
  return [...text].reverse().join("");
}

function split(text: string, separator: Given, maxsplit: Given): string[] {
  const given = asInteger(maxsplit ?? -1n);
  const limit = given < 0 ? Infinity : given;
  if (separator === undefined || separator === null) {
    const words = [...text.matchAll(WORD)];
    const rest = words[limit];
    return [...words.slice(0, limit).map(([word]) => word), ...(rest ? [text.slice(rest.index)] : [])];
  }
  const mark = asText(separator) || fail("can't split on an empty separator");
  const parts = text.split(mark);
  return parts.length > limit ? [...parts.slice(0, limit), parts.slice(limit).join(mark)] : parts;
}

function within(text: string, start: Given, end: Given): string {
  return [...text].slice(asInteger(start ?? 0n), asInteger(end ?? BigInt(text.length))).join("");
}

/** Whether a search starts past its end, where not even the empty text is found. */
function isPastEnd(text: string, start: Given, end: Given): boolean {
  const length = [...text].length;
  const from = asInteger(start ?? 0n);
  return (from < 0 ? length + from : from) > [...within(text, 0n, end)].length;
}

function finder(search: "indexOf" | "lastIndexOf", mustExist: boolean): Method<string> {
  return method("sub start end", (text, sub, start, end) => {
    const part = within(text, start, end);
    const index = isPastEnd(text, start, end) ? -1 : part[search](asText(sub));
    if (index < 0) return mustExist ? fail("substring not found") : -1n;
    return BigInt([...(within(text, 0n, start ?? 0n) + part.slice(0, index))].length);
  });
}

function edgeTest(test: "startsWith" | "endsWith"): Method<string> {
  return method("affix start end", (text, affix, start, end) => {
    const part = within(text, start, end);
    return !isPastEnd(text, start, end) && [affix].flat().some((one) => part[test](asText(one)));
  });
}

function partitioner(search: "indexOf" | "lastIndexOf"): Method<string> {
  return method("sep", (text, sep) => {
    const mark = asText(sep) || fail("can't split on an empty separator");
    const index = text[search](mark);
    if (index < 0) return tuple(search === "indexOf" ? [text, "", ""] : ["", "", text]);
    return tuple([text.slice(0, index), mark, text.slice(index + mark.length)]);
  });
}

const padder = (align: string): Method<string> =>
  method("width fillchar", (text, width, fill) => pad(text, asInteger(width), align, asText(fill ?? " ")));
const matches = (pattern: RegExp): Method<string> => method("", (text) => pattern.test(text));
const title = (text: string): string => text.replace(/\p{Cased}+/gu, capitalize);

export const isLower = (text: string): boolean => text === text.toLowerCase() && text !== text.toUpperCase();
export const isUpper = (text: string): boolean => text === text.toUpperCase() && text !== text.toLowerCase();

export const TEXT_METHODS: Record<string, Method<string>> = {
  upper: method("", (text) => text.toUpperCase()),
  lower: method("", (text) => text.toLowerCase()),
  casefold: method("", (text) => text.toUpperCase().toLowerCase()),
  swapcase: method("", (text) =>
    text.replace(/./gu, (one) => (isLower(one) ? one.toUpperCase() : one.toLowerCase())),
  ),
  capitalize: method("", capitalize),
  title: method("", title),
  strip: method("chars", (text, chars) => strip(text, chars, "both")),
  lstrip: method("chars", (text, chars) => strip(text, chars, "start")),
  rstrip: method("chars", (text, chars) => strip(text, chars, "end")),
  removeprefix: method("prefix", (text, prefix) =>
    text.slice(text.startsWith(asText(prefix)) ? asText(prefix).length : 0),
  ),
  removesuffix: method("suffix", (text, suffix) =>
    text.slice(0, text.length - (text.endsWith(asText(suffix)) ? asText(suffix).length : 0)),
  ),
  replace: method("old new count", (text, old, fresh, count) =>
    replace(text, asText(old), asText(fresh), count),
  ),
  split: method("sep maxsplit", split),
  rsplit: method("sep maxsplit", (text, sep, maxsplit) =>
    split(reverseText(text), sep && reverseText(asText(sep)), maxsplit)
      .map(reverseText)
      .reverse(),
  ),
  splitlines: method("keepends", (text, keepEnds) => splitLines(text, isTrue(keepEnds))),
  partition: partitioner("indexOf"),
  rpartition: partitioner("lastIndexOf"),
  join: method("iterable", (text, items) => joinWithin(asItems(items), text, asText)),
  startswith: edgeTest("startsWith"),
  endswith: edgeTest("endsWith"),
  find: finder("indexOf", false),
  rfind: finder("lastIndexOf", false),
  index: finder("indexOf", true),
  rindex: finder("lastIndexOf", true),
  count: method("sub start end", (text, sub, start, end) => {
    const part = within(text, start, end);
    if (isPastEnd(text, start, end)) return 0n;
    return BigInt(sub === "" ? [...part].length + 1 : part.split(asText(sub)).length - 1);
  }),
  ljust: padder("<"),
  rjust: padder(">"),
  center: method("width fillchar", (text, width, fill) =>
    center(text, asInteger(width), asText(fill ?? " ")),
  ),
  zfill: method("width", (text, width) =>
    text.replace(
      /^[-+]?/,
      (sign) => sign + "0".repeat(Math.max(0, checkSize(asInteger(width)) - [...text].length)),
    ),
  ),
  isdigit: matches(/^\p{Nd}+$/u),
  isdecimal: matches(/^\p{Nd}+$/u),
  isnumeric: matches(/^\p{N}+$/u),
  isalpha: matches(/^\p{L}+$/u),
  isalnum: matches(/^[\p{L}\p{N}]+$/u),
  isspace: matches(ONLY_SPACES),
  isascii: matches(/^\p{ASCII}*$/u),
  isidentifier: matches(/^[\p{ID_Start}_]\p{ID_Continue}*$/u),
  islower: method("", isLower),
  isupper: method("", isUpper),
  istitle: method("", (text) => text === title(text) && text !== text.toLowerCase()),
};
