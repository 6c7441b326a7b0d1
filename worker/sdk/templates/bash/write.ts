import { TemplateError } from "../errors.ts";
import { HOLE, type Piece, skeletonOf } from "../fragment.ts";
import { scan } from "./commands.ts";
import { protectDelimiters } from "./heredocs.ts";
import type { Hazard, Slot } from "./script.ts";

const NUMBER_OR_DATE = /^(-?\d+(\.\d+)?(e[-+]\d+)?|\d[\d:/-]*([T ]\d[\d:]*(\.\d+)?(Z|[-+][\d:]+)?)?)$/;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.:+-]*$/u;
const WORD = /^([\p{L}\p{N}_./][\p{L}\p{N}_.:+/@-]*)?$/u;
const NEEDS_NO_QUOTES = /^(?!(do|in|esac)$)(?!.*\.\.)[\w@%+:./-]+$/;

/** Bash uses these two itself, and garbles them in some double quotes and quoted heredocs. */
const BASH_MARKERS = new RegExp(`[${String.fromCharCode(0x01, 0x7f)}]`, "g");

function tolerates({ allows }: Hazard, text: string): boolean {
  if (allows === "nothing") return false;
  if (allows === "operands") return !/(^|\s)-v|^v.*\[/s.test(text);
  return (
    NUMBER_OR_DATE.test(text) ||
    (allows === "names" ? NAME.test(text) : allows === "words" && WORD.test(text))
  );
}

/**
 * Not the usual '\'': bash 5.2 ignores an unquoted backslash in an array inside `$( )`.
 * A heredoc drops a backslash before a line end even inside a substitution's quotes, so those two are parted.
 */
function insideSingleQuotes(text: string): string {
  return text.replace(/'|\\(?=\n|$)/g, (found) => (found === "'" ? `'"'"'` : "\\''"));
}

function quote(text: string, slot: Slot, source: string): string {
  switch (slot.quoting) {
    case "bare": {
      // Digits just before a redirection would name a file descriptor.
      const standsOut =
        slot.needsQuotes ??
        (slot.hazards.every(({ allows }) => allows === "operands") &&
          /[<>]/.test(source.charAt(slot.index + 1)));
      return NEEDS_NO_QUOTES.test(text) && !standsOut ? text : `'${insideSingleQuotes(text)}'`;
    }
    case "single":
      return insideSingleQuotes(text);
    case "ansi":
      // Leaving the quotes also ends an unfinished escape, such as \x4, before the value.
      return `''${insideSingleQuotes(text)}'$'`;
    case "double":
      return text.replace(/[\\$`"]/g, "\\$&").replace(BASH_MARKERS, `"'$&'"`);
    case "heredoc":
      return text.replace(/[\\$`]/g, "\\$&");
    case "comment":
      return text.replace(/[^\p{L}\p{N}_@%+=:,./-]/gu, " ");
    case "verbatim":
      return text;
  }
}

/** The message leaves the value out, since it may be a secret. */
function refuse(reason: string, line: number): never {
  throw new TemplateError("UnsafeValueError", reason, line);
}

/** Writes a bash script in which each value is exactly its text, or refuses. */
export function writeBash(pieces: Piece[]): string {
  const withNul = pieces.find(({ text }) => text.includes(HOLE));
  if (withNul)
    refuse("a bash command can't hold a NUL character; encode the value, or pass it in a file", withNul.line);
  const values = pieces.filter(({ isCode }) => !isCode);
  if (values.length === 0) return skeletonOf(pieces);

  const script = scan(skeletonOf(pieces));
  const slots = new Map(script.slots.map((slot) => [slot.index, slot]));
  let index = -1;
  for (const { text, line } of values) {
    index = script.source.indexOf(HOLE, index + 1);
    const slot =
      slots.get(index) ?? refuse("can't tell how bash will read this value; pass it in `env`", line);
    const hazard = slot.hazards.find((candidate) => !tolerates(candidate, text));
    if (hazard) {
      refuse(
        `this value can't be kept as text in ${hazard.place}. Only plain values, such as numbers and dates, go in there. ` +
          `Pass it with env: { NAME: "{{ ... }}" } and write "$NAME", or add | raw if it is meant to be code`,
        line,
      );
    }
    if (slot.quoting === "verbatim" && text.match(BASH_MARKERS)) {
      refuse("bash garbles U+0001 and U+007F in a quoted heredoc; take the quotes off its delimiter", line);
    }
    script.output[index] = quote(text, slot, script.source);
  }
  protectDelimiters(script);
  return script.output.join("");
}
