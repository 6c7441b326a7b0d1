import { StringDecoder } from "node:string_decoder";

/** In characters. Even if each needs a JSON escape, this much fits in an XCom. */
const LONGEST_RESULT = 2 * 1024 * 1024;

export interface Output {
  add(chunk: Buffer): void;
  result(): string | string[] | undefined;
}

/** Follows standard output of any size, and keeps its last line that isn't blank, or all of its lines. */
export function keepOutput(keepsAll: boolean): Output {
  const decoder = new StringDecoder();
  const all: string[] = [];
  let allLength = 0;
  let last = "";
  let unfinished = "";

  function keep(line: string): void {
    if (line.trim() !== "") last = line;
    if (keepsAll && (allLength += line.length + 1) <= LONGEST_RESULT) all.push(line.trimEnd());
  }

  return {
    add(chunk) {
      const [rest = "", ...lines] = decoder.write(chunk).split("\n");
      if (unfinished.length <= LONGEST_RESULT) unfinished += rest;
      for (const line of lines) {
        keep(unfinished);
        unfinished = line;
      }
    },
    result() {
      if (unfinished !== "") keep(unfinished);
      if ((keepsAll ? allLength : last.length) <= LONGEST_RESULT)
        return keepsAll ? all : last.trimEnd() || undefined;
      console.log(`The output is over ${LONGEST_RESULT} characters, so the task has no result.`);
      return undefined;
    },
  };
}
