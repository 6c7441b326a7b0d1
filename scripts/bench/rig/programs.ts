import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { CleanUps } from "./clean-ups.ts";

const patienceMs = 300_000;
const stopLimitMs = 15_000;

export interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Service {
  pid: number;
  /** The end of what it has printed. */
  output(): string;
  /** Throws if it has ended without being stopped. */
  assertAlive(): void;
  /** Signals it and the children that share its process group. */
  signal(name: NodeJS.Signals): void;
  stop(): Promise<void>;
}

/** Runs a program to its end, and gives its stdout. */
export async function runProgram(program: string, args: string[], place: Place): Promise<string> {
  const limits = { maxBuffer: 2 ** 28, timeout: patienceMs };
  const running = promisify(execFile)(program, args, { ...place, ...limits });
  // Nobody is there to answer a question.
  running.child.stdin?.end();
  return (await running).stdout;
}

export function startService(program: string, args: string[], place: Place, cleanUps: CleanUps): Service {
  const child = spawn(program, args, { ...place, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const { pid } = child;
  const exited = once(child, "exit").catch(() => undefined);
  if (pid === undefined) throw new Error(`${program} could not be started`);
  let output = "";
  let isStopping = false;
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk: Buffer) => (output = (output + chunk.toString()).slice(-4000)));
  const hasEnded = (): boolean => child.exitCode !== null || child.signalCode !== null;
  const signal = (name: NodeJS.Signals): void => void (hasEnded() || process.kill(-pid, name));

  async function stop(): Promise<void> {
    isStopping = true;
    signal("SIGCONT");
    child.kill();
    // A second signal tells a worker not to wait for its tasks.
    const timers = [setTimeout(() => child.kill(), 2000), setTimeout(() => signal("SIGKILL"), stopLimitMs)];
    await exited;
    timers.forEach(clearTimeout);
  }

  function assertAlive(): void {
    if (hasEnded() && !isStopping) throw new Error(`${args.join(" ")} ended early:\n${output}`);
  }

  cleanUps.push(stop);
  return { pid, output: () => output, assertAlive, signal, stop };
}

/** Polls until there is an answer, and gives up if one of the services ends. */
export async function waitFor<Answer>(
  what: string,
  services: Service[],
  ask: () => Promise<Answer | undefined | false>,
  pollMs = 100,
): Promise<Answer> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const answer = await ask();
    if (answer !== undefined && answer !== false) return answer;
    for (const service of services) service.assertAlive();
    if (Date.now() > deadline)
      throw new Error(
        [`Gave up waiting for ${what}`, ...services.map((service) => service.output())].join("\n"),
      );
    await sleep(pollMs);
  }
}
