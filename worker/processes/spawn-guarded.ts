import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync } from "node:fs";
import type { Duplex } from "node:stream";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { makePipes, openPipe, type Pipe } from "../sdk/pipes.ts";
import { ENTRY_NAMES } from "../secrets/environment.ts";
import { messageParser, toChildFd } from "./channel.ts";
import { PipeReader } from "./pipe-reader.ts";
import { killTree, markerName, watchdogWait } from "./process-tree.ts";

export interface GuardedOptions {
  cwd: string;
  nodeOptions?: string[];
  args?: string[];
  /** Comes after all the output that was written before it. */
  onMessage(message: unknown): void;
  /** stdout and stderr, in the order in which they were written. */
  onOutput(chunk: Buffer): void;
  /** Called once, after its last message and output, when its whole tree is gone. Such as "exited with code 1". */
  onEnd(how: string): void;
}

export interface GuardedChild {
  pid: number | undefined;
  send(message: unknown): void;
  /** While its output is held, a child that writes more has to wait. */
  holdOutput(isHeld: boolean): void;
  kill(): void;
}

// The watchdog is a subshell that blocks on descriptor 5, which only the parent holds open. Unlike a handler
// in the child it works while the child spins, and unlike a thread it costs almost no memory.
// Should the reaper fail to start, the group is killed all the same.
const script = `
  (${watchdogWait}; kill -STOP $$; cd /; NODE_OPTIONS= "$0" "$1" $$; kill -KILL 0) 3<&- 4<&- >/dev/null 2>&1 &
  shift
  exec "$0" "$@" 2>&1 5<&-`;

const outputRestMs = 1;

const withheld = /^(MILLRACE_DATABASE_URL|MILLRACE_SECRET_KEY|PG[A-Z_]+)$/;

/** Source modules end in .ts and built ones in .js, so an entry is named without its ending. */
function pathOf(entry: URL): string {
  return fileURLToPath(entry).replace(/\.[jt]s$/, "") + extname(import.meta.url);
}

/**
 * Starts a Node process for users' code, without the database's address or the key. Neither it nor anything that
 * it starts outlives this process. The child talks through `connectToParent`.
 */
export function spawnGuarded(entry: URL, options: GuardedOptions): GuardedChild {
  const marker = randomUUID();
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !withheld.test(name) && !ENTRY_NAMES.test(name)),
  );
  const reaper = pathOf(new URL("reaper", import.meta.url));
  const nodeArguments = [
    "--disable-warning=ExperimentalWarning",
    ...(options.nodeOptions ?? []),
    pathOf(entry),
  ];
  let pipes: Pipe[] = [];
  let child: ChildProcess;
  try {
    pipes = makePipes(2, openPipe);
    const [outputFd, messageFd] = pipes.map(({ writer }) => writer);
    child = spawn(
      "/bin/sh",
      ["-c", script, process.execPath, reaper, ...nodeArguments, ...(options.args ?? [])],
      {
        cwd: options.cwd,
        env: { ...env, [markerName]: marker },
        detached: true,
        stdio: ["ignore", outputFd, "ignore", "pipe", messageFd, "pipe"],
      },
    );
  } catch (error) {
    for (const { reader } of pipes) closeSync(reader);
    setImmediate(() => options.onEnd(`could not start: ${(error as Error).message}`));
    return { pid: undefined, send() {}, holdOutput() {}, kill() {} };
  } finally {
    for (const { writer } of pipes) closeSync(writer);
  }
  // Out of descriptors, Node gives no streams and reports an error event.
  const streams = (child.stdio as unknown as (Duplex | null)[] | undefined) ?? [];
  let hasEnded = false;

  const kill = (): void => {
    if (child.pid !== undefined && !hasEnded) killTree(child.pid, marker);
  };
  const receive = (message: unknown): void => {
    output.catchUp();
    options.onMessage(message);
  };
  const [outputFd, messageFd] = pipes.map(({ reader }) => reader) as [number, number];
  const output = new PipeReader(outputFd, (bytes) => options.onOutput(Buffer.from(bytes)), outputRestMs);
  const messages = new PipeReader(messageFd, messageParser(receive, kill));
  const end = (how: string): void => {
    if (hasEnded) return;
    kill();
    hasEnded = true;
    messages.close();
    output.close();
    for (const stream of streams) stream?.destroy();
    options.onEnd(how);
  };

  // A broken pipe means that the child is gone, which the exit event reports.
  for (const stream of streams) stream?.on("error", () => undefined);
  child.on("error", (error) => {
    end(`could not start: ${error.message}`);
  });
  child.on("exit", (code, signal) => {
    end(signal ? `was killed by ${signal}` : `exited with code ${String(code)}`);
  });

  return {
    pid: child.pid,
    send: (message) => streams[toChildFd]?.write(`${JSON.stringify(message)}\n`),
    holdOutput: (isHeld) => output.hold(isHeld),
    kill,
  };
}
