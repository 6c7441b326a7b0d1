// What runs in a task's pod: an ordinary runner, and a relay between it and the worker. Nothing here prints what it
// relays, so no secret reaches the cluster's logs.
import { once } from "node:events";
import { mkdir, realpath, rm } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type DataFile, layoutOf, writeCode, writeData } from "../../loader/layout.ts";
import type { GuardedChild } from "../../processes/spawn-guarded.ts";
import type { FromRunner, ToRunner } from "../../runner/protocol.ts";
import { spawnRunner } from "../runner.ts";
import { type FromPod, Link, type ToPod } from "./link.ts";

/** Past this much unconfirmed output the task waits, as it would on a full pipe. */
const LARGEST_BACKLOG = 4 * 1024 * 1024;
const LAST_WORDS_MS = 2000;
const LISTEN_TRIES = 600;

const folder = path.join(tmpdir(), "millrace-pod");
const socketPath = path.join(folder, "link");

/** Serves one try, and returns when it is over. `waitMs` is how long to wait for the worker's first word. */
export async function runAgent(waitMs: number): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { mode: 0o700 });
  const root = path.join(await realpath(folder), "code");
  const over = Promise.withResolvers<void>();
  const files: DataFile[] = [];
  let filename = "";
  let runner: GuardedChild | undefined;
  let phase: "running" | "stopping" | "ended" = "running";
  let cause: "signal" | "lease" | undefined;
  let leaseTimer = setTimeout(lapse, waitMs);
  let steps = Promise.resolve();
  let connection: Socket | undefined;

  const link = new Link<FromPod, ToPod>({
    onFrame(frame) {
      steps = steps
        .then(() => act(frame))
        .catch((error: Error) => ended(`could not start: ${error.message}`));
    },
    onLease(ms) {
      clearTimeout(leaseTimer);
      leaseTimer = setTimeout(lapse, ms);
    },
    onProgress() {
      if (link.backlog < LARGEST_BACKLOG) runner?.holdOutput(false);
      if (phase === "ended" && link.backlog === 0) over.resolve();
    },
  });

  function ended(how: string): void {
    if (phase !== "ended") link.send({ type: "end", how, cause });
    phase = "ended";
  }

  function stop(): void {
    if (phase === "running") phase = "stopping";
    if (runner) runner.kill();
    else ended("was never started");
  }

  function giveUp(why: typeof cause): void {
    if (phase === "ended") return over.resolve();
    cause ??= why;
    stop();
    setTimeout(over.resolve, LAST_WORDS_MS);
  }

  function lapse(): void {
    console.error("The worker has not been heard from within its lease, so this try is over.");
    process.exitCode = 1;
    giveUp("lease");
  }

  function placed(message: ToRunner): ToRunner {
    if (message.type !== "work") return message;
    return { ...message, work: { ...message.work, version: { ...message.work.version, ...layoutOf(root) } } };
  }

  async function act(frame: ToPod): Promise<void> {
    if (frame.type === "kill") return stop();
    if (frame.type === "message") return runner?.send(placed(frame.message));
    if (frame.type === "file")
      return void files.push({ ...frame, content: Buffer.from(frame.content, "base64") });
    if (frame.type === "code") {
      filename = frame.filename;
      return writeCode(root, Buffer.from(frame.content, "base64"));
    }
    await writeData(root, filename, files.splice(0));
    if (phase !== "running") return;
    Object.assign(process.env, frame.environment);
    runner = spawnRunner(
      { ...frame.settings, projectFolder: process.cwd() },
      {
        onMessage: (message) => link.send({ type: "message", message: message as FromRunner }),
        onOutput(chunk) {
          link.send({ type: "output", bytes: chunk.toString("base64") });
          if (link.backlog >= LARGEST_BACKLOG) runner?.holdOutput(true);
        },
        onEnd: ended,
      },
    );
  }

  const server = createServer((socket) => {
    connection?.destroy();
    connection = socket.on("error", () => undefined);
    link.attach(socket, (line) => socket.write(line));
  });
  await once(server.listen(socketPath), "listening");
  process.on("SIGTERM", () => giveUp("signal"));
  await over.promise;
}

/** What the worker starts with `exec`, anew after each broken connection: joins its standard streams to the agent. */
export async function runBridge(): Promise<void> {
  for (let tries = 1; ; tries++) {
    const socket = connect(socketPath);
    try {
      await once(socket, "connect");
    } catch (error) {
      if (tries === LISTEN_TRIES) throw error;
      await sleep(50);
      continue;
    }
    process.stdin.pipe(socket).pipe(process.stdout);
    await new Promise((resolve) => socket.on("error", resolve).on("close", resolve));
    return void process.stdin.destroy();
  }
}
