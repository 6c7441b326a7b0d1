import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../../..");
/** Paths from the root. */
export const pages = globSync(["*.md", "docs/**/*.md"], { cwd: root }).sort();

const BLOCK = /^( *)```(\w*)\n([^]*?)^\1```/gm;
const read = (page: string) => readFileSync(join(root, page), "utf8");

export function blocksOf(page: string, language: string) {
  return [...read(page).matchAll(BLOCK)].filter((block) => block[2] === language).map((block) => block[3]!);
}

/** A page without its blocks of code. */
export const proseOf = (page: string) => read(page).replaceAll(BLOCK, "");

/** What the prose has in backticks. */
export const spansOf = (page: string) =>
  [...proseOf(page).matchAll(/`([^`]+)`/g)].map(([, code]) => code!.replaceAll(/\s+/g, " "));
