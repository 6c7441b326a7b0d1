/** How bash reads the characters at some place. In `verbatim` places nothing can be escaped. */
export type Quoting = "bare" | "double" | "single" | "ansi" | "heredoc" | "verbatim" | "comment";

/** Why bash would read a value as more than text, however it was quoted. */
export interface Hazard {
  place: string;
  /**
   * What may still go in: numbers and dates; also names such as `orders`; also paths such as `/data/x.csv`;
   * or anything but the option `-v`, whose operand bash evaluates.
   */
  allows: "nothing" | "numbers" | "names" | "words" | "operands";
}

/** The place of one value in a script. */
export interface Slot {
  index: number;
  quoting: Quoting;
  hazards: Hazard[];
  /** Even a simple word needs quotes here, lest it be taken for an operator. */
  needsQuotes?: boolean;
}

export interface Word {
  source: string;
  /** Without its quotes. */
  text: string;
  /** The values that are part of the word, with their offsets in `text`. */
  slots: Map<Slot, number>;
  /** These, and the values in its substitutions. */
  allSlots: Slot[];
  /** Those that bash expands in it. `f 2` is the second argument of the function f, and `f 2+` also the later ones. */
  variables: string[];
}

export interface Command {
  words: Word[];
  /** Heredocs and here-strings. */
  inputs: Word[];
  pipedTo?: Command;
  /** Stands for the subshell or compound command around it, and has that one's input. */
  group?: Command;
  /** The function that it is in, or "". */
  scope: string;
}

export interface Heredoc {
  delimiter: string;
  isQuoted: boolean;
  stripsTabs: boolean;
  command: Command;
  /** Where the operator with its delimiter starts and ends. */
  opener: [number, number];
}

/** A scan in progress over a script in which one character stands for each value. */
export interface Script {
  source: string;
  position: number;
  /** The end of the heredoc being read, or of the script. */
  end: number;
  /** What to write for each character of the source. */
  output: string[];
  slots: Slot[];
  commands: Command[];
  /** The heredocs whose bodies start on the next line. */
  pending: Heredoc[];
  /** Those that were read, inner ones first, with the bounds of their bodies. */
  heredocs: (Heredoc & { body: [number, number] })[];
  /** The variables that the script evaluates as code or arithmetic. */
  evaluated: [variable: string, Hazard][];
  /** From `${variable:=word}`. */
  defaults: [variable: string, Word][];
  /** The function being read, or "", and how far it has shifted its arguments. */
  scope: { name: string; shifts: number };
  /** From here on bash may read the script otherwise. */
  unsureFrom?: number;
  /** Reads the commands inside `$( )`. */
  readSubstitution(): void;
}

export const ARITHMETIC: Hazard = { place: "arithmetic or an array subscript", allows: "numbers" };

export function emptyWord(): Word {
  return { source: "", text: "", slots: new Map(), allSlots: [], variables: [] };
}

/** Moves past a sticky pattern, if it matches here. */
export function take(script: Script, pattern: RegExp): string | undefined {
  pattern.lastIndex = script.position;
  const match = pattern.exec(script.source)?.[0];
  if (match === undefined || script.position + match.length > script.end) return undefined;
  script.position += match.length;
  return match;
}

/** Marks the values in an arithmetic expression, and the variables that it reads. */
export function markArithmetic(script: Script, word: Word): void {
  // What a command prints is evaluated, but its own arguments are more often file names than numbers.
  for (const slot of word.allSlots)
    slot.hazards.push(word.slots.has(slot) ? ARITHMETIC : { ...ARITHMETIC, allows: "words" });
  for (const [name] of word.text.matchAll(/(?<![\w#])[A-Za-z_]\w*/g))
    script.evaluated.push([name, ARITHMETIC]);
  markEvaluated(script, word, ARITHMETIC);
}

export function markEvaluated(script: Script, { variables }: Word, hazard: Hazard): void {
  for (const variable of variables) script.evaluated.push([variable, hazard]);
}
