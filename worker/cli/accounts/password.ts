import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import { type Command, Option } from "commander";
import { NOT_UTF8, readStdinLine } from "../input/stdin.ts";
import { exitForSignal } from "../terminal/signals.ts";

export interface PasswordFlags {
  password?: string;
  useRandomPassword?: boolean;
}

export interface NewPassword {
  password: string;
  isGenerated: boolean;
}

export function withPasswordFlags(command: Command): Command {
  return command
    .option("-p, --password <password>", "leave it out to be asked, or to give it on stdin")
    .addOption(new Option("--use-random-password", "generate one and show it").conflicts("password"));
}

/** 96 bits, in characters that need no quoting and that a double click selects together. */
export function generatePassword(): string {
  return randomBytes(12).toString("hex");
}

export async function choosePassword(flags: PasswordFlags): Promise<NewPassword> {
  const given = flags.useRandomPassword ? undefined : (flags.password ?? (await askForPassword()));
  return { password: given ?? generatePassword(), isGenerated: given === undefined };
}

async function askForPassword(): Promise<string | undefined> {
  if (!process.stdin.isTTY) return (await readStdinLine()) || undefined;
  // With no output to echo to, what is typed stays hidden.
  const reader = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  reader.on("SIGINT", () => exitForSignal("SIGINT"));
  const lines = reader[Symbol.asyncIterator]();

  async function ask(question: string): Promise<string> {
    process.stderr.write(question);
    const { value } = (await lines.next()) as { value?: string };
    process.stderr.write("\n");
    if (value === undefined) throw new Error("Nothing was changed.");
    // What readline makes of the keys of a terminal in another encoding.
    if (value.includes("\uFFFD")) throw new Error(NOT_UTF8);
    return value;
  }

  try {
    const password = await ask("Password (or Enter to have one generated): ");
    if (password && password !== (await ask("The same again: "))) {
      throw new Error("The two passwords differ. Nothing was changed.");
    }
    return password || undefined;
  } finally {
    reader.close();
  }
}
