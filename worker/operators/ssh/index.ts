// "millrace/ssh". See docs/integrations/ssh.md.
import path from "node:path";
import { DateTime } from "luxon";
import { defineOperator, defineSensor, skip } from "../../index.ts";
import type { Code, Moment, Operator, OptionSpec } from "../../index.ts";
import { checkCommand } from "./command.ts";
import { withSsh } from "./hook.ts";
import type { CommandOptions, RemoteFile, SshAccess, SshHook, TransferOptions } from "./types.ts";

export { withSsh } from "./hook.ts";
export type * from "./types.ts";

export interface SshOptions extends SshAccess, CommandOptions {
  /** A template, or the path of a `.sh` file that holds one. */
  command: Code;
  skipOnExitCode?: number | readonly number[];
}

export interface SftpTransferOptions extends SshAccess, TransferOptions {
  localFilepath: string | readonly string[];
  remoteFilepath: string | readonly string[];
}

export interface SftpSensorOptions {
  /** Default: "sftp_default". */
  sftpConnId?: string;
  remoteHost?: string;
  /** A file, or with `filePattern` a folder. */
  path: string;
  /** A glob such as `orders_*.csv`. */
  filePattern?: string;
  newerThan?: Moment;
}

const ACCESS_OPTIONS = {
  sshConnId: { kind: "text", knownAs: ["connId", "sftpConnId"] },
  remoteHost: { kind: "text", knownAs: ["host"] },
} satisfies Record<keyof SshAccess, OptionSpec>;

/** Runs a command in bash on another machine. Its standard output is its XCom. */
export const ssh = defineOperator<SshOptions, string>({
  name: "ssh",
  options: {
    ...ACCESS_OPTIONS,
    command: { kind: "text", required: true, language: "bash", scriptExtensions: [".sh", ".bash"] },
    environment: { kind: "object", knownAs: ["env"] },
    getPty: { kind: "boolean" },
    skipOnExitCode: { kind: "integers" },
  },
  validate: (options) => checkCommand(options.command, options),
  async execute(options) {
    const { code, stdout } = await withSsh(options, (hook) => hook.run(options.command, options));
    if ([options.skipOnExitCode].flat().includes(code)) skip(`the command exited with code ${code}.`);
    if (code !== 0) throw new Error(`The command failed with exit code ${code}.`);
    if (stdout === undefined) console.error("\nThe output is too long to be an XCom, so there is none.");
    return stdout?.trimEnd() as string;
  },
});

function defineTransfer(
  name: string,
  copy: (hook: SshHook, local: string, remote: string, options: TransferOptions) => Promise<string>,
): Operator<SftpTransferOptions, string[]> {
  return defineOperator<SftpTransferOptions, string[]>({
    name,
    options: {
      ...ACCESS_OPTIONS,
      localFilepath: { kind: "texts", required: true },
      remoteFilepath: { kind: "texts", required: true },
      createIntermediateDirs: { kind: "boolean" },
      atomic: { kind: "boolean" },
    },
    validate({ localFilepath, remoteFilepath }) {
      if ([localFilepath].flat().length !== [remoteFilepath].flat().length)
        throw new Error("localFilepath and remoteFilepath must name the same number of files.");
    },
    execute: (options) =>
      withSsh(options, async (hook) => {
        const remotes = [options.remoteFilepath].flat();
        const written: string[] = [];
        for (const [index, local] of [options.localFilepath].flat().entries()) {
          written.push(await copy(hook, path.resolve(local), remotes[index] ?? "", options));
          console.log(`Wrote ${written.at(-1)}`);
        }
        return written;
      }),
  });
}

/** Uploads files. Its XCom lists their remote paths. */
export const sftpPut = defineTransfer("sftpPut", (hook, local, remote, options) =>
  hook.put(local, remote, options).then(() => remote),
);

/** Downloads files. Its XCom lists their local paths. */
export const sftpGet = defineTransfer("sftpGet", (hook, local, remote, options) =>
  hook.get(remote, local, options).then(() => local),
);

function millisecondsOf(moment: Moment, zone: string): number {
  const milliseconds = +(typeof moment === "string"
    ? DateTime.fromISO(moment.trim().replace(" ", "T"), { zone })
    : moment);
  if (Number.isNaN(milliseconds)) throw new Error(`newerThan must be an ISO time, not "${String(moment)}".`);
  return milliseconds;
}

async function findFiles(
  hook: SshHook,
  { path: place, filePattern }: SftpSensorOptions,
): Promise<RemoteFile[]> {
  const found = await hook.stat(place);
  if (!found || filePattern === undefined) return found ? [found] : [];
  const files = await hook.list(place);
  return files.filter(
    (file) => !file.isDirectory && path.posix.matchesGlob(path.posix.basename(file.path), filePattern),
  );
}

/** Waits for a remote file. Its XCom lists those that it found. */
export const sftpSensor = defineSensor<SftpSensorOptions, string[]>({
  name: "sftpSensor",
  options: {
    sftpConnId: { kind: "text", knownAs: ["connId", "sshConnId"] },
    remoteHost: ACCESS_OPTIONS.remoteHost,
    path: { kind: "text", required: true },
    filePattern: { kind: "text" },
    newerThan: { kind: "moment" },
  },
  async check(options, { timezone }) {
    const { sftpConnId: sshConnId = "sftp_default", remoteHost, newerThan } = options;
    const since = newerThan === undefined ? -Infinity : millisecondsOf(newerThan, timezone);
    const files = await withSsh({ sshConnId, remoteHost }, (hook) => findFiles(hook, options));
    return files.filter(({ modifiedAt }) => +modifiedAt >= since).map((file) => file.path);
  },
});
