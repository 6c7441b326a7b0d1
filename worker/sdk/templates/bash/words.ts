import { HOLE } from "../fragment.ts";
import { markShellCode } from "./hazards.ts";
import { emptyWord, markArithmetic, type Quoting, type Script, take, type Word } from "./script.ts";

const DOLLAR_BEFORE_VALUE = new RegExp(String.raw`\$(?=(?:\\\n)*${HOLE})`, "y");

/** Runs a reader, and returns what it read as a word. */
export function collect(script: Script, read: (word: Word) => void): Word {
  const [word, start, firstSlot] = [emptyWord(), script.position, script.slots.length];
  read(word);
  word.source = script.source.slice(start, script.position);
  word.allSlots = script.slots.slice(firstSlot);
  return word;
}

/** Takes one character as it is. */
export function readCharacter(script: Script, word: Word, quoting: Quoting): void {
  const character = script.source.charAt(script.position);
  if (character === HOLE) {
    const slot = { index: script.position, quoting, hazards: [] };
    script.slots.push(slot);
    word.slots.set(slot, word.text.length);
  }
  word.text += character;
  script.position++;
}

/** Reads to just past a closing character, or to the end. */
export function readUntil(script: Script, closer: string | undefined, read: () => void): void {
  while (script.position < script.end && script.source[script.position] !== closer) read();
  if (script.position < script.end) script.position++;
}

function literal(character: string, quoting: Quoting): string {
  return quoting === "bare" ? `'${character}'` : `\\${character}`;
}

function readEscape(script: Script, word: Word, quoting: Quoting): void {
  const escaped = script.source[++script.position];
  if (escaped === HOLE) {
    // The backslash would swallow the value's first character or its opening quote.
    script.output[script.position - 1] = literal("\\", quoting);
    word.text += "\\";
  } else if (escaped === "\n") script.position++;
  else readCharacter(script, word, quoting);
}

/** Reads one character, escape or expansion in a place where `$` and backticks are live. */
export function readExpanding(script: Script, word: Word, quoting: Quoting): void {
  const character = script.source[script.position];
  if (character === "\\") readEscape(script, word, quoting);
  else if (character === "$") readDollar(script, word, quoting);
  else if (take(script, /`/y)) {
    const code = collect(script, (inner) =>
      readUntil(script, "`", () =>
        (script.source[script.position] === "\\" ? readEscape : readCharacter)(script, inner, "verbatim"),
      ),
    );
    markShellCode(script, [code], "backticks, unlike in $( )");
    word.text += "$()";
  } else readCharacter(script, word, quoting);
}

/** Like `readExpanding`, where quotes are live too. */
function readUnquoted(script: Script, word: Word, quoting: Quoting): void {
  if (take(script, /'/y)) readUntil(script, "'", () => readCharacter(script, word, "single"));
  else if (take(script, /\$?"/y)) readUntil(script, '"', () => readExpanding(script, word, "double"));
  else if (take(script, /\$'/y)) {
    readUntil(script, "'", () =>
      (script.source[script.position] === "\\" ? readEscape : readCharacter)(script, word, "ansi"),
    );
  } else readExpanding(script, word, quoting);
}

function inScope({ scope }: Script, name: string): string {
  if (name === "@" || name === "*") return `${scope.name} ${scope.shifts + 1}+`;
  return /^[1-9]\d*$/.test(name) ? `${scope.name} ${scope.shifts + Number(name)}` : name;
}

function readDollar(script: Script, word: Word, quoting: Quoting): void {
  const start = script.position;
  const variable = take(script, /\$(?:[A-Za-z_]\w*|[$\d#?@*])/y);
  if (variable) {
    // Braces keep the value from becoming part of the variable's name.
    if (script.source[script.position] === HOLE) {
      script.output[start] = "${";
      script.output[script.position - 1] += "}";
    }
    word.text += variable;
    word.variables.push(inScope(script, variable.slice(1)));
  } else if (take(script, DOLLAR_BEFORE_VALUE)) script.output[start] = literal("$", quoting);
  else if (take(script, /\$\{/y)) word.text += `\${${readParameter(script, word)}}`;
  else if (take(script, /\$(?=\(\(|\[)/y)) {
    markArithmetic(script, readBracketed(script, "verbatim"));
    word.text += "0";
  } else if (take(script, /\$\(/y)) {
    script.readSubstitution();
    word.text += "$()";
  } else readCharacter(script, word, "verbatim");
}

/** Reads the inside of `${ }`, and returns the parameter's name. */
function readParameter(script: Script, outer: Word): string {
  const name = take(script, /[#!]?(?:\w+|[@*])?/y) ?? "";
  if (script.source[script.position] === "[") markArithmetic(script, readBracketed(script, "verbatim"));
  const operator = take(script, /:?[-=+?]|[#%/^,]/y);
  const operand = collect(script, (word) =>
    readUntil(script, "}", () => readUnquoted(script, word, "verbatim")),
  );
  if (operand.source.startsWith(":")) markArithmetic(script, operand);
  for (const slot of operand.allSlots)
    slot.hazards.push({ place: "a ${...} expansion", allows: operator ? "words" : "numbers" });
  const variable = inScope(script, name.replace(/^!/, ""));
  if (name.startsWith("!"))
    script.evaluated.push([variable, { place: "a variable's name", allows: "words" }]);
  if (operand.source.startsWith("@P"))
    script.evaluated.push([variable, { place: "a prompt", allows: "words" }]);
  if (operator?.endsWith("=")) script.defaults.push([variable, operand]);
  outer.variables.push(variable, ...operand.variables);
  return name;
}

/** Reads from an opening `(` or `[` to its partner. */
export function readBracketed(script: Script, quoting: Quoting): Word {
  const opener = script.source[script.position];
  return collect(script, (word) => {
    let depth = 0;
    do {
      const character = script.source[script.position];
      if (character === opener) depth++;
      if (character === (opener === "(" ? ")" : "]")) depth--;
      readUnquoted(script, word, quoting);
    } while (depth > 0 && script.position < script.end);
  });
}

export function skipComment(script: Script): boolean {
  if (script.source[script.position] !== "#") return false;
  const comment = emptyWord();
  while (script.position < script.end && script.source[script.position] !== "\n")
    readCharacter(script, comment, "comment");
  return true;
}

function readArray(script: Script, word: Word): void {
  readUntil(script, ")", () => {
    if (take(script, /[ \t\n;&|<>(]|\\\n/y) || skipComment(script)) return;
    if (script.source[script.position] === "[") markArithmetic(script, readBracketed(script, "bare"));
    const item = readWord(script);
    for (const slot of item.slots.keys()) word.slots.set(slot, word.text.length);
    word.variables.push(...item.variables);
  });
}

/** Reads up to the next space or operator. Before a command's name, `name[` starts a subscript. */
export function readWord(script: Script, mayAssign = false): Word {
  return collect(script, (word) => {
    const array = mayAssign ? take(script, /[A-Za-z_][\w\0]*(?=\[)/y) : undefined;
    if (array) {
      script.position -= array.length;
      for (let left = array.length; left > 0; left--) readCharacter(script, word, "bare");
      markArithmetic(script, readBracketed(script, "bare"));
    }
    while (script.position < script.end) {
      if (take(script, /[<>]\(/y)) {
        // After `<((` bash looks for the end by brackets and quotes alone, even those in comments and heredocs.
        if (take(script, /(?=(?:\\\n)*\()/y) !== undefined) script.output[script.position - 1] += " ";
        script.readSubstitution();
        word.text += "<()";
      } else if (take(script, /=\(/y)) {
        word.text += "=()";
        readArray(script, word);
      } else if (take(script, /(?:[?*+@]|(?<![\s;&|(])!)(?=\()/y)) readBracketed(script, "bare");
      else if (/[ \t\n;&|<>()]/.test(script.source.charAt(script.position))) return;
      else readUnquoted(script, word, "bare");
    }
  });
}
