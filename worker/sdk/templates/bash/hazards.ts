import { ASSIGNMENT, type CodeUse, codeUses, isSpecial, nameOf, unwrap } from "./programs.ts";
import { ARITHMETIC, type Command, type Hazard, markArithmetic, type Script, type Word } from "./script.ts";

const DECLARERS = new Set(["declare", "typeset", "local", "export", "readonly"]);
const NAME_TAKERS = new Set(["read", "unset", "mapfile", "readarray", "getopts"]);
const STARTS_CODE = /^(eval|let|trap|source|\.|if|then|elif|else|while|until|do|coproc)$/;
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
export function markShellCode(words: Word[], place: string): void {
  let code = "";
  for (const word of words) {
    for (const slot of word.allSlots) {
      const offset = word.slots.get(slot);
      const before =
        offset === undefined ? "" : code + word.text.slice(Math.max(0, offset - LOOK_BACK), offset);
      const isArgument = endsInArguments(before.length < LOOK_BACK ? before : `(${before}`);
      slot.hazards.push({ place, allows: isArgument ? "words" : "numbers" });
    }
    code = `${code}${word.text} `.slice(-LOOK_BACK);
  }
}

function markEvaluated(script: Script, word: Word, hazard: Hazard): void {
  for (const [, name = ""] of word.text.matchAll(/\$\{?(\w+)/g)) script.evaluated.set(name, hazard);
}

function markCode(script: Script, words: Word[], { program, isShell }: CodeUse): void {
  const hazard: Hazard = { place: `code that ${program} will run`, allows: "words" };
  if (isShell) markShellCode(words, hazard.place);
  for (const word of words) {
    mark(word, hazard);
    // A variable in single quotes or a quoted heredoc is left for the other program to expand.
    if (program === "eval" ? !word.source.startsWith("'") : word.source.startsWith('"'))
      markEvaluated(script, word, hazard);
  }
}

function markProgram(script: Script, program: Word): void {
  const place = "the name of the command to run";
  markEvaluated(script, program, { place, allows: "words" });
  for (const slot of program.allSlots) {
    // The folder stays the author's choice in `/opt/jobs/run_{{ name }}.sh`.
    const namesFile = /\/[\w.\0-]*$/.test(program.text.slice(0, program.slots.get(slot) ?? 0));
    slot.hazards.push({ place, allows: namesFile ? "names" : "numbers" });
  }
}

/** Bash evaluates a subscript in any argument that it takes as a variable's name. */
function markVariableNames(script: Script, name: string, args: Word[]): void {
  const isDeclarer = DECLARERS.has(name);
  const hasOption = (letters: RegExp): boolean =>
    isDeclarer && args.some(({ text }) => text.startsWith("-") && letters.test(text));
  const [isInteger, isIndirect] = [hasOption(/i/), hasOption(/[aAn]/)];
  for (const [index, word] of args.entries()) {
    const option = args[index - 1]?.text ?? "";
    if (name === "let" || isInteger) markArithmetic(script, word);
    const isName = ["printf", "test", "["].includes(name)
      ? option === "-v"
      : isDeclarer || (NAME_TAKERS.has(name) && !/^-\w*[dpnNtu]$/.test(option));
    if (!isName) continue;
    const valueStart = isDeclarer ? (ASSIGNMENT.exec(word.text)?.[0].length ?? Infinity) : Infinity;
    const hasSubscript = word.text.slice(0, valueStart).includes("[");
    for (const [slot, offset] of word.slots) {
      if (offset < valueStart)
        slot.hazards.push(hasSubscript ? ARITHMETIC : { place: "a variable's name", allows: "names" });
      else if (isIndirect && !word.source.includes("=("))
        slot.hazards.push({ place: `an array or reference made by ${name}`, allows: "words" });
    }
  }
}

/** Marks the values that commands would run, evaluate or take as names. */
export function markCommands(script: Script): void {
  const inputUses = new Map<Command | undefined, CodeUse | undefined>();
  // Backwards, so that the end of a pipe is known before its start.
  for (const command of script.commands.toReversed()) {
    const words = unwrap(command.words);
    const [program, ...args] = words;
    if (program) markProgram(script, program);
    if (nameOf(program) === "find")
      args
        .filter((_, index) => /^-(exec|ok)/.test(args[index - 1]?.text ?? ""))
        .forEach((word) => markProgram(script, word));
    markVariableNames(script, nameOf(program), args);
    const uses = codeUses(words);
    for (const use of uses) markCode(script, use.words, use);
    const downstream = inputUses.get(command.pipedTo);
    if (downstream) markCode(script, args, downstream);
    const inputUse = uses.find(({ readsInput }) => readsInput) ?? downstream;
    if (inputUse) markCode(script, command.inputs, inputUse);
    inputUses.set(command, inputUse);
  }
  for (const { words } of script.commands) markAssignments(script, words);
}

/** `n={{ n }}; echo $((n + 1))` evaluates the value as surely as if it stood in the brackets. */
function markAssignments(script: Script, words: Word[]): void {
  const loopVariable = words[0]?.source === "for" ? words[1]?.text : undefined;
  for (const word of words) {
    const name = loopVariable ?? ASSIGNMENT.exec(word.text)?.[1] ?? "";
    const hazard = script.evaluated.get(name);
    if (!hazard) continue;
    for (const slot of word.slots.keys())
      slot.hazards.push({ place: `$${name}, which is used in ${hazard.place}`, allows: "words" });
  }
}
