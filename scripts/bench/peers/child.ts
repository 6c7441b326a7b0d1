// A peer runs in a process of its own, as Millrace does, and answers each request with one number.
import { fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import type { CleanUps } from "../rig/clean-ups.ts";

export async function startPeer<Request extends object>(
  file: string,
  args: string[],
  cleanUps: CleanUps,
): Promise<(request: Request) => Promise<number>> {
  const child = fork(path.join(import.meta.dirname, file), args, { stdio: ["ignore", 2, 2, "ipc"] });
  const exited = once(child, "exit");
  cleanUps.push(() => {
    child.kill("SIGKILL");
    return exited;
  });
  async function reply(): Promise<number> {
    const died = exited.then(() => Promise.reject(new Error(`The process of ${file} ended`)));
    const [message] = (await Promise.race([once(child, "message"), died])) as [number];
    return message;
  }
  await reply();
  return (request) => {
    child.send(request);
    return reply();
  };
}

/** The child's side. An error ends the process. */
export function serve<Request>(answer: (request: Request) => Promise<number>): void {
  process.on("message", (request: Request) => void answer(request).then((figure) => process.send?.(figure)));
  process.on("disconnect", () => process.exit());
  process.send?.(0);
}

/** Does `count` jobs, `width` at a time. */
export async function inLanes(count: number, width: number, job: () => Promise<unknown>): Promise<void> {
  let started = 0;
  const lane = async (): Promise<void> => {
    while (started++ < count) await job();
  };
  await Promise.all(Array.from({ length: width }, lane));
}
