import { HOLE } from "../fragment.ts";
import type { Command, Heredoc, Script } from "./script.ts";
import { collect, readCharacter, readExpanding, readUntil, readWord } from "./words.ts";

/** Reads the delimiter after `<<` or `<<-`. The body starts on the next line. */
export function openHeredoc(script: Script, command: Command, operator: string): void {
  const start = script.position - operator.length;
  const { text: delimiter, source, allSlots } = readWord(script);
  for (const slot of allSlots) slot.hazards.push({ place: "a heredoc's delimiter", allows: "nothing" });
  const isQuoted = /['"\\]/.test(source);
  script.pending.push({
    delimiter,
    isQuoted,
    stripsTabs: operator.includes("-"),
    command,
    opener: [start, script.position],
  });
}

/** Only the author's own text can end a heredoc. Returns where each line starts, and where the delimiter does. */
function findLines(
  script: Script,
  heredoc: Heredoc,
  inSubstitution: boolean,
): { starts: number[]; closer?: number } {
  const pattern = heredoc.isQuoted ? /[^\n]*/y : /(?:[^\\\n]+|\\.?)*/sy;
  const starts: number[] = [];
  for (let start = script.position; start < script.end; start = pattern.lastIndex + 1) {
    starts.push(start);
    pattern.lastIndex = start;
    const line = pattern.exec(script.source)?.[0] ?? "";
    const text = heredoc.stripsTabs ? line.replace(/^\t+/, "") : line;
    if (text === heredoc.delimiter || (inSubstitution && text.startsWith(`${heredoc.delimiter})`))) {
      return { starts, closer: start + line.length - text.length };
    }
  }
  return { starts };
}

export function readHeredocBodies(script: Script, inSubstitution: boolean): void {
  for (const heredoc of script.pending.splice(0)) {
    const { position: start, end: outerEnd } = script;
    const { starts, closer } = findLines(script, heredoc, inSubstitution);
    script.end = closer ?? outerEnd;
    const body = collect(script, (word) =>
      readUntil(script, undefined, () =>
        heredoc.isQuoted ? readCharacter(script, word, "verbatim") : readExpanding(script, word, "heredoc"),
      ),
    );
    script.end = outerEnd;
    script.position = closer === undefined ? outerEnd : closer + heredoc.delimiter.length;
    if (script.source[script.position] === "\n") script.position++;
    heredoc.command.inputs.push(body);
    if (!body.source.includes(HOLE)) continue;

    if (closer === undefined || outerEnd < script.source.length) {
      const place =
        closer === undefined
          ? `a heredoc that no line '${heredoc.delimiter}' closes`
          : "a heredoc inside a heredoc";
      for (const slot of body.allSlots) slot.hazards.push({ place, allows: "numbers" });
    }
    if (closer === undefined) continue;
    if (heredoc.stripsTabs) stripTabs(script, heredoc, starts);
    script.heredocs.push({ ...heredoc, body: [start, closer] });
  }
}

/** Does the work of `<<-` on the author's lines alone, so that a value keeps its tabs. */
function stripTabs(script: Script, heredoc: Heredoc, lineStarts: number[]): void {
  script.output[heredoc.opener[0] + "<<".length] = " ";
  for (const start of lineStarts) {
    for (let index = start; script.source[index] === "\t"; index++) script.output[index] = "";
  }
}

/** Once the values are written, renames each delimiter that one of them could pass for. */
export function protectDelimiters({ heredocs, output }: Script): void {
  for (const { delimiter, isQuoted, opener, body } of heredocs) {
    const text = output.slice(...body).join("");
    const searched = `${text}\n${text.replaceAll("\\\n", "")}`;
    if (!searched.includes(delimiter)) continue;
    const taken = new Set(searched.match(/(?<=END_)\d+(?=_)/g));
    let number = 1;
    while (taken.has(String(number))) number++;
    const fresh = `END_${number}_`;
    output.fill("", ...opener).fill("", body[1], body[1] + delimiter.length);
    output[opener[0]] = isQuoted ? `<<'${fresh}'` : `<<${fresh}`;
    output[body[1]] = fresh + (output[body[1]] ?? "");
  }
}
