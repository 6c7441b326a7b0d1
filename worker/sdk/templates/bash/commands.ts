import { fail } from "../errors.ts";
import { MAX_DEPTH } from "../limits.ts";
import { markCommands } from "./hazards.ts";
import { openHeredoc, readHeredocBodies } from "./heredocs.ts";
import { ASSIGNMENT } from "./programs.ts";
import { type Command, markArithmetic, markEvaluated, type Script, take, type Word } from "./script.ts";
import { collect, readBracketed, readWord, skipComment } from "./words.ts";

const BLANKS = /(?:[ \t]|\\\n)+/y;
const REDIRECTION = /(?:\d+|\{\w+\})?(?=[<>])(?![<>]\()|(?=&>)/y;
const OPENERS = new Set(["if", "then", "elif", "else", "while", "until", "do", "!", "{", "time", "coproc"]);
const GROUP_STARTS = new Set(["if", "while", "until", "for", "select", "case", "{"]);
const GROUP_ENDS = new Set(["fi", "done", "esac", "}"]);

/** Finds, for each value in a script, how it is quoted and what bash will do with it. */
export function scan(source: string): Script {
  let depth = 0;
  const script: Script = {
    source,
    position: 0,
    end: source.length,
    output: source.split(""),
    slots: [],
    commands: [],
    pending: [],
    heredocs: [],
    evaluated: [],
    defaults: [],
    scope: { name: "", shifts: 0 },
    readSubstitution() {
      if (++depth > MAX_DEPTH) fail(`the command's substitutions are nested more than ${MAX_DEPTH} deep`);
      const outer = script.pending.splice(0);
      readCommands(script, true);
      script.pending.unshift(...outer);
      depth--;
    },
  };
  readCommands(script, false);
  for (const slot of script.slots.filter(({ index }) => index >= (script.unsureFrom ?? Infinity)))
    slot.hazards.push({ place: "what follows a (( that is not arithmetic, unlike ( (", allows: "words" });
  markCommands(script);
  return script;
}

/** Skips what separates words. Returns whether it passed the end of a line. */
function skipGaps(script: Script, inSubstitution: boolean): boolean {
  let passedLine = false;
  while (script.position < script.end) {
    if (take(script, /\n/y)) {
      passedLine = true;
      readHeredocBodies(script, inSubstitution);
    } else if (!take(script, BLANKS) && !skipComment(script)) break;
  }
  return passedLine;
}

/** A subshell or a compound command that is still open. */
interface Group {
  opener: string;
  /** The index of the command that stands for it. */
  start: number;
  outerScope: Script["scope"];
}

function readCommands(script: Script, inSubstitution: boolean): void {
  const groups: Group[] = [];
  const begin = (): Command => {
    const group = script.commands[groups.at(-1)?.start ?? -1];
    const fresh = { words: [], inputs: [], group, scope: script.scope.name };
    script.commands.push(fresh);
    return fresh;
  };
  let command = begin();
  /** After a group's end, a pipe takes the output of every command from this index on. */
  let groupStart: number | undefined;
  /** The function whose body is the next group. */
  let defined: string | undefined;
  const endCommand = (): void => {
    const [name, count] = command.words;
    if (name?.text === "shift") script.scope.shifts += Number(count?.text) || 1;
    command = begin();
    groupStart = undefined;
  };
  const openGroup = (opener: string): void => {
    if (command.words.length > 0) endCommand();
    groups.push({ opener, start: script.commands.lastIndexOf(command), outerScope: script.scope });
    if (defined !== undefined) script.scope = { name: defined, shifts: 0 };
    defined = undefined;
    endCommand();
  };
  const closeGroup = (): void => {
    const group = groups.pop();
    script.scope = group?.outerScope ?? script.scope;
    endCommand();
    groupStart = group?.start;
  };

  for (;;) {
    if (skipGaps(script, inSubstitution) && (command.words.length > 0 || groupStart !== undefined))
      endCommand();
    if (script.position >= script.end) return;
    if (take(script, REDIRECTION) !== undefined)
      readRedirection(script, script.commands[groupStart ?? -1] ?? command);
    else if (take(script, /(?=\(\()/y) !== undefined) {
      const sum = readBracketed(script, "verbatim");
      markArithmetic(script, sum);
      if (!sum.source.endsWith("))")) script.unsureFrom ??= script.position;
      endCommand();
    } else if (take(script, /\([ \t]*\)/y)) {
      defined = command.words[0]?.text ?? defined;
      endCommand();
    } else if (take(script, /\(/y)) openGroup("(");
    else if (take(script, /\)/y)) {
      if (inSubstitution && !groups.some(({ opener }) => opener === "(")) return;
      closeGroup();
    } else if (take(script, /;;&?|;&/y)) {
      readPatterns(script, inSubstitution);
      endCommand();
    } else if (take(script, /&&|\|\||[;&]/y)) endCommand();
    else if (take(script, /\|&?/y)) {
      const sources = groupStart === undefined ? [command] : script.commands.slice(groupStart);
      endCommand();
      for (const source of sources) source.pipedTo ??= command;
    } else {
      const word = readWord(
        script,
        command.words.every(({ source }, index) => index < 100 && ASSIGNMENT.test(source)),
      );
      const keyword = command.words.length === 0 ? word.source : "";
      if (GROUP_STARTS.has(keyword)) openGroup(keyword);
      if (GROUP_ENDS.has(keyword)) closeGroup();
      else if (keyword === "[[") readConditional(script, inSubstitution);
      else if (keyword === "case" || keyword === "function") {
        defined = readHeader(script, keyword, inSubstitution);
        endCommand();
      } else if (!OPENERS.has(keyword)) command.words.push(word);
    }
  }
}

function readRedirection(script: Script, command: Command): void {
  const operator = take(script, /(?:<<<|<<-?|&>>?|>>|[<>][&|]|<>|[<>])(?:[ \t]|\\\n)*/y) ?? "";
  if (/^<<(?!<)/.test(operator)) return openHeredoc(script, command, operator);
  const next = script.commands.length;
  const target = readWord(script);
  if (operator.startsWith("<<<") || target.source.startsWith("<(")) command.inputs.push(target);
  if (target.source.startsWith(">(")) command.pipedTo ??= script.commands[next];
  if (operator[1] !== "&") return;
  // Bash expands the word after >& a second time when it is no descriptor.
  const hazard = { place: "the target of >&", allows: "words" } as const;
  for (const slot of target.allSlots) slot.hazards.push(hazard);
  markEvaluated(script, target, hazard);
}

/** Reads and returns a function's name, or reads the `WORD in PATTERN)` that starts a case. */
function readHeader(script: Script, keyword: string, inSubstitution: boolean): string | undefined {
  skipGaps(script, inSubstitution);
  const { allSlots, text } = readWord(script);
  if (keyword === "function") {
    for (const slot of allSlots) slot.hazards.push({ place: "a function's name", allows: "numbers" });
    return text;
  }
  skipGaps(script, inSubstitution);
  take(script, /in/y);
  readPatterns(script, inSubstitution);
  return undefined;
}

/** The `)` after a case's patterns closes nothing. */
function readPatterns(script: Script, inSubstitution: boolean): void {
  skipGaps(script, inSubstitution);
  if (take(script, /(?=esac(?![^\s;&|<>)]))/y) !== undefined) return;
  while (script.position < script.end && !take(script, /\)/y)) {
    if (!take(script, /[ \t\n(|;&<>]|\\\n/y)) readWord(script);
  }
}

/** After `=~`, bars and brackets are part of the word. */
function readRegularExpression(script: Script): Word {
  take(script, BLANKS);
  return collect(script, (word) => {
    do {
      const part = script.source[script.position] === "(" ? readBracketed(script, "bare") : readWord(script);
      for (const slot of part.slots.keys()) word.slots.set(slot, 0);
    } while (take(script, /\||(?=[^ \t\n;&<>)])/y) !== undefined && script.position < script.end);
  });
}

/** Inside `[[ ]]` the shell's operators mean other things, and some comparisons are arithmetic. */
function readConditional(script: Script, inSubstitution: boolean): void {
  const words: Word[] = [];
  for (skipGaps(script, inSubstitution); script.position < script.end; skipGaps(script, inSubstitution)) {
    if (take(script, /[()<>&|;]/y)) continue;
    const word = readWord(script);
    if (word.source === "]]") break;
    words.push(word);
    if (word.source === "=~") words.push(readRegularExpression(script));
  }
  const isNumeric = (word: Word | undefined): boolean => /^-(eq|ne|lt|le|gt|ge)$/.test(word?.source ?? "");
  for (const [index, word] of words.entries()) {
    const before = words[index - 1];
    if (isNumeric(before) || isNumeric(words[index + 1]) || before?.source === "-v")
      markArithmetic(script, word);
    else for (const slot of word.slots.keys()) slot.needsQuotes = true;
  }
}
