import { once } from "node:events";
import { promisify } from "node:util";
import type { Client, ClientChannel } from "ssh2";
import type { CommandOptions, CommandResult } from "./types.ts";

const LONGEST_OUTPUT_BYTES = 1024 * 1024;

/**
 * Reads the script from standard input and runs it in a process group of its own. A watcher then waits for that input
 * to end, which it does however the connection is lost, and ends the group. Any login shell can read this in quotes.
 */
const SUPERVISOR = [
  'IFS= read -r -d "" millrace_script || exit',
  "set -m",
  '(eval "$millrace_script") </dev/null & job=$(jobs -p %+)',
  '{ read -r; trap "" TERM; kill -TERM -- -$job; sleep 2; kill -KILL -- -$job; } <&0 >/dev/null 2>&1 & set +m',
  "wait $job 2>/dev/null",
  "code=$?",
  "kill $(jobs -p) 2>/dev/null",
  "exit $code",
].join("; ");

function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

export function checkCommand(command: string, { environment = {} }: CommandOptions): void {
  const name = Object.keys(environment).find((key) => !/^[a-z_]\w*$/i.test(key));
  if (name !== undefined)
    throw new Error(`${JSON.stringify(name)} in environment can't be a variable's name.`);
  if (
    [command, ...Object.values(environment)].some((text) => typeof text === "string" && text.includes("\0"))
  )
    throw new Error("The command or its environment holds a NUL character, which bash can't take.");
}

/** Exported by the script, since servers refuse most variables that a client sends. */
function scriptOf(command: string, { environment = {} }: CommandOptions): string {
  const exports = Object.entries(environment).map(([name, value]) =>
    value == null
      ? `unset ${name}; `
      : `export ${name}=${quote(typeof value === "string" ? value : JSON.stringify(value))}; `,
  );
  return exports.join("") + command;
}

async function start(client: Client, script: string, pty: boolean): Promise<ClientChannel> {
  const exec = promisify<string, { pty: boolean }, ClientChannel>(client.exec.bind(client));
  // A terminal would echo the script. It hangs up on the command by itself.
  if (pty) return exec(`exec bash -c ${quote(script)}`, { pty });
  const channel = await exec(`exec bash -c ${quote(SUPERVISOR)}`, { pty });
  channel.write(`${script}\0`);
  return channel;
}

export async function runCommand(
  client: Client,
  command: string,
  options: CommandOptions,
): Promise<CommandResult> {
  checkCommand(command, options);
  const channel = await start(client, scriptOf(command, options), options.getPty ?? false);
  const kept: Buffer[] = [];
  let bytes = 0;
  channel.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= LONGEST_OUTPUT_BYTES) kept.push(chunk);
    process.stdout.write(chunk);
  });
  channel.stderr.on("data", (chunk: Buffer) => process.stderr.write(chunk));
  const [[code, signal]] = (await Promise.all([once(channel, "close"), once(channel.stderr, "end")])) as [
    [number | null | undefined, string | undefined],
    unknown,
  ];
  if (signal) throw new Error(`The command was ended by ${signal}.`);
  if (code == null) throw new Error("The connection was lost before the command ended.");
  return { code, stdout: bytes > LONGEST_OUTPUT_BYTES ? undefined : Buffer.concat(kept).toString() };
}
