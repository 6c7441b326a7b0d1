import { Option } from "commander";
import { readStdinLine } from "../input/stdin.ts";
import { harmless } from "./harmless.ts";
import { formatTable, type Row } from "./output.ts";

export interface YesOptions {
  yes?: boolean;
}

export function yesOption(): Option {
  return new Option("-y, --yes", "don't ask first");
}

/** Shows what is at stake and asks. Throws unless the answer, which may come through a pipe, is yes. */
export async function confirm({ yes }: YesOptions, question: string, affected: Row[] = []): Promise<void> {
  if (yes) return;
  if (affected.length > 0) process.stderr.write(`${formatTable(affected)}\n\n`);
  process.stderr.write(`${harmless(question)} [y/N] `);
  const answer = await readStdinLine();
  if (!process.stdin.isTTY) process.stderr.write("\n");
  if (!/^\s*y(es)?\s*$/i.test(answer))
    throw new Error("Nothing was changed. Answer y, or add -y, to go ahead.");
}
