import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { closeAll, forward, openOutputs, openScript } from "./channels.ts";
import { trackLastLine } from "./last-line.ts";

/** How long a helper such as `tee` has to pass on its output after bash exits, and a trap has after SIGTERM. */
const GRACE_MS = 250;

/** The command comes by a file, so its length has no limit and `ps` doesn't show it. */
const RUN_SCRIPT = 'eval "$(</dev/fd/3)" 3<&-';

export interface BashResult {
  code: number | null;
  signal: NodeJS.Signals | null;
  lastLine: string | undefined;
}

/** By the worker's PATH, since the command's own may leave bash out. */
function findBash(): string {
  const candidates = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.resolve(folder, "bash"));
  return candidates.find((candidate) => existsSync(candidate)) ?? "/bin/bash";
}

function checkFolder(cwd: string): void {
  const stats = existsSync(cwd) ? statSync(cwd) : undefined;
  if (stats?.isDirectory()) return;
  throw new Error(
    `The cwd "${cwd}" ${stats ? "is not a folder" : "doesn't exist"} on this worker (${path.resolve(cwd)}).`,
  );
}

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch {
    // Every process of the group has ended.
  }
}

function start(command: string, cwd: string, env: NodeJS.ProcessEnv, descriptors: number[]): ChildProcess {
  try {
    descriptors.push(openScript(command));
    return spawn(findBash(), ["-c", RUN_SCRIPT, "bash"], {
      cwd,
      env,
      detached: true,
      stdio: ["ignore", ...descriptors],
    });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "E2BIG") throw cause;
    const [name] = Object.entries(env).reduce((one, other) =>
      (other[1]?.length ?? 0) > (one[1]?.length ?? 0) ? other : one,
    );
    throw new Error(
      `The environment is too large for this system. Its largest value is ${name}: use a template in the command for it.`,
      { cause },
    );
  } finally {
    closeAll(descriptors);
  }
}

/** Runs the command in a process group of its own, of which nothing is left when this returns. */
export async function runBash(
  command: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
  abort: AbortSignal,
): Promise<BashResult> {
  checkFolder(cwd);
  const [out, err] = openOutputs();
  const lastLine = trackLastLine();
  const outputs = [forward(out, (chunk) => lastLine.add(chunk)), forward(err)];
  const timers: NodeJS.Timeout[] = [];
  const afterGrace = (): Promise<void> =>
    new Promise((resolve) => timers.push(setTimeout(resolve, GRACE_MS)));
  let child: ChildProcess | undefined;
  let exit: [number | null, NodeJS.Signals | null];

  function stop(): void {
    if (child) signalGroup(child, "SIGTERM");
    void afterGrace().then(() => child && signalGroup(child, "SIGKILL"));
  }

  try {
    child = start(command, cwd, env, [out.writer, err.writer]);
    if (abort.aborted) stop();
    abort.addEventListener("abort", stop);
    exit = (await once(child, "exit")) as typeof exit;
    await Promise.race([Promise.all(outputs.map(({ ended }) => ended)), afterGrace()]);
  } finally {
    abort.removeEventListener("abort", stop);
    for (const timer of timers) clearTimeout(timer);
    if (child) signalGroup(child, "SIGKILL");
    for (const output of outputs) output.close();
  }
  // A trap may exit with 0, but the command was still cut short.
  abort.throwIfAborted();
  return { code: exit[0], signal: exit[1], lastLine: lastLine.read() };
}
