import { ASSIGNMENT, type CodeUse, codeUses, isSpecial, nameOf, unwrap } from "./programs.ts";
import {
  ARITHMETIC,
  type Command,
  type Hazard,
  markArithmetic,
  markEvaluated,
  type Script,
  type Word,
} from "./script.ts";
import { markVariables } from "./variables.ts";

const DECLARERS = new Set(["declare", "typeset", "local", "export", "readonly"]);
const NAME_TAKERS = new Set(["read", "unset", "mapfile", "readarray", "getopts"]);
const STARTS_CODE = /^(eval|let|trap|source|\.|if|then|elif|else|while|until|do|coproc)$/;
const VARIABLE_AS_COMMAND = /(?:^|[;&|\n])[ \t]*"?\$\{?(\w+)/g;
/** How far back in nested code to look for the command that a value belongs to. */
const LOOK_BACK = 2000;

function mark(word: Word, hazard: Hazard): void {
  for (const slot of word.allSlots) slot.hazards.push(hazard);
}

/** Whether nested shell code that ends here is plainly among an ordinary command's arguments. */
function endsInArguments(code: string): boolean {
  const name = /(?:^|[;&|\n])[ \t]*([\w./-]+)[ \t][^;&|\n(`[{]*$/.exec(code)?.[1];
  return name !== undefined && !STARTS_CODE.test(name) && !isSpecial(name.slice(name.lastIndexOf("/") + 1));
}

/** Marks words that a shell will join and read again. A simple word is harmless there as an argument. */
export function markShellCode(script: Script, words: Word[], place: string): void {
  let code = "";
  for (const word of words) {
    for (const slot of word.allSlots) {
      const offset = word.slots.get(slot);
      const before =
        offset === undefined ? "" : code + word.text.slice(Math.max(0, offset - LOOK_BACK), offset);
      const isArgument = endsInArguments(before.length < LOOK_BACK ? before : `(${before}`);
      slot.hazards.push({ place, allows: isArgument ? "words" : "numbers" });
    }
    for (const [, name = ""] of word.text.matchAll(VARIABLE_AS_COMMAND))
      if (code === "") script.evaluated.push([name, { place, allows: "words" }]);
    code = `${code}${word.text} `.slice(-LOOK_BACK);
  }
}

function markCode(script: Script, words: Word[], { program, isShell }: CodeUse): void {
  const hazard: Hazard = { place: `code that ${program} will run`, allows: "words" };
  if (isShell) markShellCode(script, words, hazard.place);
  for (const word of words) {
    mark(word, hazard);
    markEvaluated(script, word, hazard);
  }
}

function markProgram(script: Script, program: Word): void {
  const place = "the name of the command to run";
  // Of "$@", only the first is the command.
  for (const name of program.variables)
    script.evaluated.push([name.replace(/\+$/, ""), { place, allows: "words" }]);
  for (const slot of program.allSlots) {
    // The folder stays the author's choice in `/opt/jobs/run_{{ name }}.sh`.
    const namesFile = /\/[\w.\0-]*$/.test(program.text.slice(0, program.slots.get(slot) ?? 0));
    slot.hazards.push({ place, allows: namesFile ? "names" : "numbers" });
  }
}

/** `printf` and `test` take `-v` from a value too, and an unquoted variable may hold its operand as well. */
function markOperands(script: Script, name: string, args: Word[]): void {
  const hazard: Hazard = { place: `what ${name} could take for its option -v`, allows: "operands" };
  for (const [index, word] of args.slice(0, name === "printf" ? 1 : undefined).entries()) {
    const isOption = name === "printf" || /[\0$]/.test(args[index + 1]?.text ?? "");
    if (isOption && /^-?[\0$]/.test(word.text)) mark(word, hazard);
    if (/^-?\$/.test(isOption ? word.text : word.source)) markEvaluated(script, word, hazard);
  }
}

/** Bash evaluates a subscript in any argument that it takes as a variable's name. */
function markVariableNames(script: Script, name: string, args: Word[], arrays: Set<string>): void {
  const isDeclarer = DECLARERS.has(name);
  const hasOption = (letters: RegExp): boolean =>
    isDeclarer && args.some(({ text }) => text.startsWith("-") && letters.test(text));
  const [isInteger, isReference, isArray] = [hasOption(/i/), hasOption(/n/), hasOption(/[aA]/)];
  const asName: Hazard = { place: "a variable's name", allows: "names" };
  const takesOptionV = ["printf", "test", "["].includes(name);
  if (takesOptionV) markOperands(script, name, args);
  for (const [index, word] of args.entries()) {
    const option = args[index - 1]?.text ?? "";
    if (name === "let" || isInteger) markArithmetic(script, word);
    const isName = takesOptionV
      ? option === "-v"
      : isDeclarer ||
        (name === "wait" ? /^-\w*p$/.test(option) : NAME_TAKERS.has(name) && !/^-\w*[dpnNtu]$/.test(option));
    if (!isName) continue;
    const variable = variableOf(word);
    if (isReference) script.evaluated.push([variable, asName]);
    const valueStart = isDeclarer ? (ASSIGNMENT.exec(word.text)?.[0].length ?? Infinity) : Infinity;
    if (word.text.slice(0, valueStart).includes("$")) markEvaluated(script, word, asName);
    const isParsed = (isReference || isArray || arrays.has(variable)) && !word.source.includes("=(");
    const asArray: Hazard = { place: `an array or reference made by ${name}`, allows: "words" };
    if (isDeclarer && isParsed) markEvaluated(script, word, asArray);
    const hasSubscript = word.text.slice(0, valueStart).includes("[");
    for (const [slot, offset] of word.slots) {
      if (offset < valueStart) slot.hazards.push(hasSubscript ? ARITHMETIC : asName);
      else if (isParsed) slot.hazards.push(asArray);
    }
  }
}

function variableOf({ text }: Word): string {
  return /^\w*/.exec(text)?.[0] ?? "";
}

/** `declare` reads what it assigns to one of these as a list of words to expand. */
function arraysOf({ commands }: Script): Set<string> {
  const arrays = commands.flatMap(({ words }) =>
    /^(mapfile|readarray|(declare|typeset|local|read) -\w*[aA])/.test(`${words[0]?.text} ${words[1]?.text}`)
      ? words
      : words.filter(({ source }) => /^\w+(\[|\+?=\()/.test(source)),
  );
  return new Set(arrays.map(variableOf));
}

/** Marks the values that commands would run, evaluate or take as names. */
export function markCommands(script: Script): void {
  const inputUses = new Map<Command | undefined, CodeUse | undefined>();
  const arrays = arraysOf(script);
  const pipeEnds = new Set(script.commands.map(({ pipedTo }) => pipedTo));
  // Backwards, so that the end of a pipe is known before its start.
  for (const command of script.commands.toReversed()) {
    const words = unwrap(command.words);
    const [program, ...args] = words;
    if (program) markProgram(script, program);
    if (nameOf(program) === "find")
      args
        .filter((_, index) => /^-(exec|ok)/.test(args[index - 1]?.text ?? ""))
        .forEach((word) => markProgram(script, word));
    markVariableNames(script, nameOf(program), args, arrays);
    const uses = codeUses(words);
    for (const use of uses) markCode(script, use.words, use);
    const downstream = inputUses.get(command.pipedTo);
    if (downstream) markCode(script, args, downstream);
    const inputUse = uses.find(({ readsInput }) => readsInput) ?? inputUses.get(command) ?? downstream;
    if (inputUse) markCode(script, command.inputs, inputUse);
    inputUses.set(command, inputUse);
    if (inputUse && command.group && command.inputs.length === 0 && !pipeEnds.has(command))
      inputUses.set(command.group, inputUse);
  }
  markVariables(script);
}
