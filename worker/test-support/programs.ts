// Real servers for `*.integration.test.ts`: installed when missing, and run on the loopback interface.
import { type ChildProcess, execFileSync, spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { cacheFolder, fetchFromConda } from "../../db/client/cluster/conda.js";
import { tryInstalling } from "../../scripts/system-packages.ts";

const START_MS = 120_000;

/** The bin folder of a conda-forge package. */
export async function fromConda(name: string, version: string): Promise<string> {
  const cached = join(cacheFolder(), `${name}-${version}`, "bin");
  const folder = existsSync(cached) ? cached : await fetchFromConda(name, version);
  if (!folder)
    throw new Error(`Could not fetch ${name} ${version} from conda-forge. Is micromamba installed?`);
  return folder;
}

/** Returns `file`, such as /usr/sbin/sshd, once the Debian package has put it there. */
function fromDebian(name: string, file: string): string {
  if (!existsSync(file)) tryInstalling(name, { apt: name, brew: name });
  if (!existsSync(file)) throw new Error(`${file} is missing. Install the package ${name}.`);
  return file;
}

export const mariadbProgram = () => fromDebian("mariadb-server", "/usr/sbin/mariadbd");
export const pgbouncerProgram = () => fromDebian("pgbouncer", "/usr/sbin/pgbouncer");
export const sshdProgram = () => fromDebian("openssh-server", "/usr/sbin/sshd");

/** Vitest's global set-up, since test files run side by side and apt installs one thing at a time. */
export function setup(): void {
  mariadbProgram();
  pgbouncerProgram();
  sshdProgram();
}

/** The folder with the commands of an npm package. */
export function fromNpm(name: string, version: string): string {
  const folder = join(cacheFolder(), `npm-${name.replace("/", "-")}-${version}`);
  if (!existsSync(folder)) {
    mkdirSync(cacheFolder(), { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    const flags = ["--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund"];
    execFileSync("npm", ["install", ...flags, `${name}@${version}`], { stdio: ["ignore", 2, 2] });
    try {
      renameSync(draft, folder);
    } catch (error) {
      // Another test file installed it meanwhile.
      if (!existsSync(folder)) throw error;
      rmSync(draft, { recursive: true });
    }
  }
  return join(folder, "node_modules/.bin");
}

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export interface Server {
  port: number;
  process: ChildProcess;
  /** All that it has printed. */
  output(): string;
  stop(): Promise<void>;
}

/** Starts a program on a free port, and waits until it listens there. */
export async function startServer(
  program: string,
  argsFor: (port: number) => string[],
  options: SpawnOptions = {},
): Promise<Server> {
  const port = await freePort();
  const child = spawn(program, argsFor(port), { ...options, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  await once(child, "spawn");
  const exited = once(child, "exit");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  async function stop() {
    process.off("exit", kill);
    kill();
    await exited;
  }

  for (const deadline = Date.now() + START_MS; !(await isListening(port)); await delay(50)) {
    if (child.exitCode === null && child.signalCode === null && Date.now() < deadline) continue;
    await stop();
    throw new Error(`${program} did not start:\n${output}`);
  }
  return { port, process: child, output: () => output, stop };
}
