import { EXIT_FAILURE } from "./failure.ts";
import { harmless, harmlessLines } from "./harmless.ts";

let hasReader = true;

/** A reader that leaves early, as `head` does, is no error, and doesn't cut a change short. */
export function watchOutput(): void {
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (hasReader && error.code !== "EPIPE" && error.code !== "EIO") {
      console.error(`error: Can't write the output: ${error.message}`);
      process.exitCode = EXIT_FAILURE;
    }
    hasReader = false;
  });
}

export function isOutputRead(): boolean {
  return hasReader;
}

/** A line of the command's result. */
export function say(line: string): void {
  process.stdout.write(`${harmless(line)}\n`);
}

/** A line for people, on stderr so that it stays out of pipes. */
export function remark(line: string): void {
  process.stderr.write(`${harmless(line)}\n`);
}

/** Users' own text: exact for a pipe or file, harmless on a terminal. Resolves once it has been taken. */
export function printText(text: string): Promise<void> {
  return new Promise((resolve) => {
    process.stdout.write(`${process.stdout.isTTY ? harmlessLines(text) : text}\n`, () => resolve());
  });
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
