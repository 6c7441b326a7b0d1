import { type ChildProcess, spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import path from "node:path";
import { now } from "./dags/record.ts";
import type { Journal } from "./journal.ts";
import type { Proxy } from "./proxy.ts";
import { comesTrue, waitUntil } from "./waiting.ts";

const cli = path.join(import.meta.dirname, "../../worker/cli/main.ts");
const restartDelayMs = 300;
const drainLimitMs = 90_000;

export interface ServiceOptions {
  name: string;
  role: "worker" | "scheduler";
  args: string[];
  folder: string;
  env: NodeJS.ProcessEnv;
  proxy: Proxy;
  journal: Journal;
}

/** A `millrace worker` or `millrace scheduler`, started again whenever it ends, as a supervisor would. */
export class Service {
  readonly name: string;
  readonly role: ServiceOptions["role"];
  readonly proxy: Proxy;
  isReady = false;
  readonly #options: ServiceOptions;
  #child!: ChildProcess;
  #lastSignal: NodeJS.Signals | undefined;
  #isRetired = false;

  constructor(options: ServiceOptions) {
    ({ name: this.name, role: this.role, proxy: this.proxy } = this.#options = options);
    this.#start();
  }

  get pid(): number {
    return this.#child.pid ?? 0;
  }

  ready(): Promise<void> {
    return waitUntil(`${this.name} has started`, () => this.isReady);
  }

  signal(signal: NodeJS.Signals): void {
    this.#lastSignal = signal;
    if (signal === "SIGKILL" || signal === "SIGTERM") this.isReady = false;
    this.#child.kill(signal);
  }

  /** Sends SIGTERM, and waits until that process has ended. */
  async drain(): Promise<void> {
    const child = this.#child;
    this.signal("SIGTERM");
    if (await comesTrue(() => (child.exitCode ?? child.signalCode) !== null, drainLimitMs)) return;
    this.#options.journal.violate("processes", `${this.name} (pid ${child.pid}) did not end on SIGTERM`);
    this.signal("SIGKILL");
  }

  async retire(): Promise<void> {
    await this.ready();
    this.#isRetired = true;
    await this.drain();
  }

  #start(): void {
    const { role, args, folder, env, journal } = this.#options;
    const log = path.join(folder, `${this.name}.log`);
    const child = (this.#child = spawn(process.execPath, [cli, role, ...args], {
      cwd: folder,
      env: { ...env, MILLRACE_DATABASE_URL: this.proxy.url, MILLRACE_HOME: path.join(folder, this.name) },
      // Out of reach of Ctrl-C, which is the janitor's to deal with.
      detached: true,
      stdio: ["ignore", "ignore", "pipe"],
    }));
    let hasStarted = false;
    this.#lastSignal = undefined;
    journal.serviceByPid[this.pid] = this.name;
    child.stderr.on("data", (chunk: Buffer) => {
      appendFileSync(log, chunk.toString().replace(/^(?=.)/gm, `${Math.round(now())} [${child.pid}] `));
      if (!hasStarted && /(Worker|Scheduler) started/.test(chunk.toString()))
        this.isReady = hasStarted = true;
    });
    child.on("exit", (code, signal) => {
      this.isReady = false;
      // One that finds no database at its start says so and ends.
      const isExpected =
        !hasStarted || this.#lastSignal === "SIGKILL" || (this.#lastSignal === "SIGTERM" && code === 0);
      if (!isExpected)
        journal.violate("processes", `${this.name} (pid ${child.pid}) ended with ${signal ?? code}`);
      if (!this.#isRetired) setTimeout(() => this.#start(), restartDelayMs);
    });
  }
}
