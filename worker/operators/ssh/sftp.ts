import { randomBytes } from "node:crypto";
import * as local from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import type { FileEntryWithStats, SFTPWrapper, Stats } from "ssh2";
import type { RemoteFile, SshHook, TransferOptions } from "./types.ts";

const NO_SUCH_FILE = 2;

export type Files = Omit<SshHook, "run">;

function describe(file: string, stats: Stats): RemoteFile {
  return {
    path: file,
    size: stats.size,
    modifiedAt: new Date(stats.mtime * 1000),
    isDirectory: stats.isDirectory(),
  };
}

interface Side {
  stat(file: string): Promise<{ mode: number }>;
  rename(from: string, to: string): Promise<void>;
  unlink(file: string): Promise<void>;
}

type Copy = (from: string, to: string, options: { mode?: number }) => Promise<void>;

/**
 * Writes under a hidden name and then renames, so that nobody reads half a file and a failure keeps the old one. The
 * new file has the old one's permissions.
 */
async function deliver(
  target: string,
  { atomic = true }: TransferOptions,
  write: (file: string, mode?: number) => Promise<void>,
  side: Side,
): Promise<void> {
  if (!atomic) return write(target);
  const partial = path.posix.join(path.posix.dirname(target), `.${randomBytes(6).toString("hex")}.part`);
  const old = await side.stat(target).catch(() => undefined);
  try {
    // A server with no permissions gives 0.
    await write(partial, (old?.mode ?? 0) & 0o777 || undefined);
    await side.rename(partial, target);
  } catch (error) {
    await side.unlink(partial).catch(() => undefined);
    throw error;
  }
}

function missingFolder(where: string, folder: string): Error {
  return new Error(`The ${where} folder "${folder}" doesn't exist. createIntermediateDirs: true makes it.`);
}

export function filesOver(sftp: SFTPWrapper): Files {
  const unlink = promisify(sftp.unlink.bind(sftp));
  const statsOf = promisify(sftp.stat.bind(sftp));
  const fastPut: Copy = promisify<string, string, object, void>((from, to, options, done) =>
    sftp.fastPut(from, to, options, done),
  );
  const fastGet: Copy = promisify<string, string, object, void>((from, to, options, done) =>
    sftp.fastGet(from, to, options, done),
  );

  async function stat(file: string): Promise<RemoteFile | undefined> {
    try {
      return describe(file, await statsOf(file));
    } catch (error) {
      if ((error as { code?: number }).code === NO_SUCH_FILE) return undefined;
      throw error;
    }
  }

  async function makeFolder(folder: string): Promise<void> {
    if (folder === path.posix.dirname(folder) || (await stat(folder))) return;
    await makeFolder(path.posix.dirname(folder));
    await promisify<string, void>(sftp.mkdir.bind(sftp))(folder).catch(async (error: unknown) => {
      // Another task may have made it meanwhile.
      if (!(await stat(folder))) throw error;
    });
  }

  async function rename(from: string, to: string): Promise<void> {
    try {
      await promisify(sftp.ext_openssh_rename.bind(sftp))(from, to);
    } catch (error) {
      if (!/does not support/.test(String(error))) throw error;
      // The protocol's own rename replaces nothing, so the old file steps aside until the new one is in place.
      const move = promisify(sftp.rename.bind(sftp));
      if (!(await stat(to))) return move(from, to);
      const aside = `${from}.old`;
      await move(to, aside);
      await move(from, to).catch(async (failure: unknown) => {
        await move(aside, to);
        throw failure;
      });
      await unlink(aside);
    }
  }

  return {
    stat,
    remove: unlink,
    async list(folder) {
      const entries = await promisify<string, FileEntryWithStats[]>(sftp.readdir.bind(sftp))(folder);
      return entries
        .map(({ filename, attrs }) => describe(path.posix.join(folder, filename), attrs))
        .sort((one, other) => (one.path < other.path ? -1 : 1));
    },
    async put(source, target, options = {}) {
      const found = await local.stat(source).catch(() => undefined);
      if (!found?.isFile()) throw new Error(`There is no local file at ${path.resolve(source)}.`);
      const folder = path.posix.dirname(target);
      if (options.createIntermediateDirs) await makeFolder(folder);
      const old = await stat(target);
      if (old?.isDirectory) throw new Error(`The remote "${target}" is a folder. Name the file in it.`);
      const write = (file: string, mode?: number): Promise<void> =>
        fastPut(source, file, { mode }).catch((error: unknown) => {
          throw (error as { code?: number }).code === NO_SUCH_FILE ? missingFolder("remote", folder) : error;
        });
      await deliver(target, options, write, { stat: statsOf, rename, unlink });
    },
    async get(source, target, options = {}) {
      if ((await stat(source))?.isDirectory ?? true)
        throw new Error(`There is no remote file at "${source}".`);
      const folder = path.dirname(path.resolve(target));
      if (options.createIntermediateDirs) await local.mkdir(folder, { recursive: true });
      else await local.access(folder).catch(() => Promise.reject(missingFolder("local", folder)));
      await deliver(target, options, (file, mode) => fastGet(source, file, { mode }), local);
    },
  };
}
