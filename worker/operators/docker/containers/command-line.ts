// A value in a container's command is one argument, which no shell reads, unless that argument is itself a script.
import type { Markup, TextPiece } from "../../../index.ts";

const INTERPRETER = /(^|\/)((ba|da|a|z|k)?sh|python[\d.]*|node|perl|ruby)$/;
const SQL_CLIENT = /(^|\/)(psql|mysql|mariadb)$/;
const FLAG = /^([-+].*|pipefail|errexit|nounset)$/s;
const CODE_FLAG = /^(-[a-z]*c[a-z]?|-[a-z]?[ep]|--(eval|command|execute))$/;
const PLAIN = /^([\p{L}\p{N}_./][\p{L}\p{N}_.:+/@-]*|-\d[\d.]*)$/u;
const COMMAND_START = /(^|[;&|(`\n]|\b(then|do|else|eval|exec))[\s"']*$/;

const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+|(\S)/gs;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;

/** Splits at spaces outside quotes, as Airflow does. Nothing is expanded. */
export function splitWords(command: string): string[] {
  return [...command.matchAll(WORD)].map(([word, stray]) => {
    if (stray) throw new Error(`The command has a ${stray} that is not closed.`);
    return word.replace(
      QUOTED,
      (_all, single?: string, double?: string, escaped?: string) =>
        single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? "",
    );
  });
}

function isScriptAfter(before: string[]): boolean {
  const programAt = before.findLastIndex((word) => !FLAG.test(word));
  const flags = before.slice(programAt + 1);
  // With no program named, it is the image's own, which may be a shell.
  if (programAt < 0) return flags.at(-1) === "-c";
  const takesCode = INTERPRETER.test(before[programAt] ?? "") || before.some((word) => SQL_CLIENT.test(word));
  return takesCode && flags.some((flag) => CODE_FLAG.test(flag));
}

function checkArgument(pieces: readonly TextPiece[], before: string[], environmentOption: string): void {
  if (!isScriptAfter(before)) return;
  let script = "";
  for (const { text, isCode } of pieces) {
    if (!isCode && (!PLAIN.test(text) || COMMAND_START.test(script))) {
      throw new Error(
        `This value can't be kept as text in the script after ${before.at(-1)}. Only plain arguments, such as ` +
          `dates and names, go in there. Pass it with ${environmentOption}: { NAME: "{{ ... }}" } and write "$NAME", ` +
          "or add | raw if it is meant to be code.",
      );
    }
    script += text;
  }
}

/** The words of a command that was written as one text. A value never starts a word of its own, or ends one. */
function wordsOf(pieces: readonly TextPiece[]): TextPiece[][] {
  const values = pieces.filter(({ isCode }) => !isCode);
  return splitWords(pieces.map(({ text, isCode }) => (isCode ? text : "\0")).join("")).map((word) =>
    word
      .split("\0")
      .flatMap((text, index) => [...(index > 0 ? values.splice(0, 1) : []), { text, isCode: true }]),
  );
}

function wordsIn(written: unknown): string[] {
  if (typeof written === "string") return written.split(/\s+/).filter(Boolean);
  return Array.isArray(written) ? written.map((word) => (typeof word === "string" ? word : "")) : [];
}

export interface CommandLine {
  /** The option that holds the program, whose words come before those of any other. */
  programOption: string;
  environmentOption: string;
  escapeValue?: (text: string) => string;
}

export function commandLineMarkup({
  programOption,
  environmentOption,
  escapeValue = String,
}: CommandLine): Markup {
  function write(pieces: readonly TextPiece[], before: string[]): string {
    checkArgument(pieces, before, environmentOption);
    return pieces.map(({ text, isCode }) => (isCode ? text : escapeValue(text))).join("");
  }

  return {
    write(pieces, [option = "", index], written) {
      const before = option === programOption ? [] : wordsIn(written[programOption]);
      if (typeof index === "number") {
        const own = wordsIn(written[option]);
        return write(pieces, [...before, ...Array.from({ length: index }, (_, at) => own[at] ?? "")]);
      }
      const words: string[] = [];
      for (const word of wordsOf(pieces)) words.push(write(word, [...before, ...words]));
      return words.map((word) => (PLAIN.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
    },
  };
}
