// `n={{ n }}; echo $((n + 1))` evaluates the value as surely as if it stood in the brackets. So each variable
// that the script evaluates is followed back to the values that it may hold, whatever the order of the commands.
import { ASSIGNMENT, nameOf, unwrap } from "./programs.ts";
import { type Command, emptyWord, type Hazard, type Script, type Word } from "./script.ts";

/** Bash itself evaluates what these are set to. */
const EVALUATED_BY_BASH = ["RANDOM", "SRANDOM", "OPTIND", "HISTCMD", "SECONDS", "PS4", "BASH_ENV"];
const READERS = new Set(["read", "mapfile", "readarray"]);
const PRINTERS = new Set(["echo", "printf"]);
/** What other programs print can't be known, and is seldom their arguments. */
const ONLY_PRINTS = /[$<]\((echo|printf)\s[^|]*$/;

function add<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** The words whose text arrives on a command's standard input. */
function inputOf(reader: Command, feeders: Map<Command | undefined, Command[]>): Word[] {
  const reached = new Set([reader]);
  const words: Word[][] = [];
  for (const command of reached) {
    const name = nameOf(command.words[0]);
    words.push(PRINTERS.has(name) ? command.words : command.inputs);
    const sources = feeders.get(command) ?? [];
    for (const source of sources)
      if (/^(echo|printf|cat|)$/.test(nameOf(source.words[0]))) reached.add(source);
    if (command.group && sources.length + command.inputs.length === 0 && !PRINTERS.has(name))
      reached.add(command.group);
  }
  return words.flat();
}

/** By variable, the words that it is set from; and by function, the arguments of each call. */
function findSources({ commands, defaults }: Script): Record<"assigned" | "calls", Map<string, Word[][]>> {
  const [assigned, calls] = [new Map<string, Word[][]>(), new Map<string, Word[][]>()];
  const feeders = Map.groupBy(commands, ({ pipedTo }) => pipedTo);
  for (const [name, word] of defaults) add(assigned, name, [word]);
  for (const command of commands) {
    for (const word of command.words) add(assigned, ASSIGNMENT.exec(word.text)?.[1] ?? "", [word]);
    const [program, ...args] = unwrap(command.words);
    const [name, first = "", second = ""] = [nameOf(program), args[0]?.text, args[1]?.text];
    if (name === "set") add(calls, command.scope, args.slice(first === "--" ? 1 : 0));
    else if (name !== "") add(calls, name, args);
    if (name === "printf" && first === "-v") add(assigned, second, args.slice(2));
    if (name === "for" || name === "select")
      add(assigned, first, second === "in" ? args : [{ ...emptyWord(), variables: [`${command.scope} 1+`] }]);
    if (!READERS.has(name)) continue;
    const input = inputOf(command, feeders);
    for (const target of ["REPLY", "MAPFILE", ...args.map(({ text }) => text)]) add(assigned, target, input);
  }
  return { assigned, calls };
}

export function markVariables(script: Script): void {
  const { assigned, calls } = findSources(script);
  const pending = [
    ...script.evaluated,
    ...EVALUATED_BY_BASH.map((name): [string, Hazard] => [
      name,
      { place: "bash's own settings", allows: "words" },
    ]),
  ];
  const seen = new Set<string>();
  for (const [name, cause] of pending) {
    const allows = cause.allows === "operands" ? "operands" : "words";
    if (seen.size === seen.add(`${name} ${allows}`).size) continue;
    const [, scope = "", position, andLater] = /^(.*) (\d+)(\+?)$/s.exec(name) ?? [];
    const words = position
      ? calls
          .get(scope)
          ?.flatMap((args) => args.slice(Number(position) - 1, andLater ? undefined : Number(position)))
      : assigned.get(name)?.flat();
    const hazard: Hazard = { place: `$${position ?? name}, which is used in ${cause.place}`, allows };
    for (const word of words ?? []) {
      for (const slot of ONLY_PRINTS.test(word.source) ? word.allSlots : word.slots.keys())
        slot.hazards.push(hazard);
      for (const variable of word.variables) pending.push([variable, cause]);
    }
  }
}
