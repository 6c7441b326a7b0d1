import { writeFileSync } from "node:fs";
import { explain } from "../terminal/failure.ts";
import { printText, say } from "../terminal/streams.ts";
import { readBytes } from "./bytes.ts";

export async function readJsonFile(file: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder("utf8", { fatal: true }).decode(await readBytes(file)));
  } catch (cause) {
    throw new Error(`Can't read ${file} as JSON in UTF-8: ${explain(cause)}`, { cause });
  }
}

/** The file `-` is stdout. `what` says what was exported, such as "2 pools". */
export async function exportJsonFile(file: string, content: unknown, what: string): Promise<void> {
  const text = JSON.stringify(content, null, 4);
  if (file === "-") return printText(text);
  writeFileSync(file, `${text}\n`);
  say(`Exported ${what} to ${file}`);
}
