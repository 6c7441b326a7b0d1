import { once } from "node:events";
import { promisify } from "node:util";
import { connectionError, context, importPeer } from "../../index.ts";
import { runCommand } from "./command.ts";
import { configOf } from "./config.ts";
import { type Files, filesOver } from "./sftp.ts";
import type { SshAccess, SshHook } from "./types.ts";

/** Connects for as long as `use` runs. Killing the task hangs up, which ends its commands. */
export async function withSsh<Result>(
  access: SshAccess,
  use: (hook: SshHook) => Promise<Result>,
): Promise<Result> {
  const { sshConnId = "ssh_default", remoteHost } = access;
  const { default: ssh2 } = await importPeer("ssh2", () => import("ssh2"));
  const { signal, connection: find } = context();
  const connection = await find(sshConnId);
  const host = remoteHost ?? connection.host;
  const client = new ssh2.Client();
  const { promise: lost, reject: lose } = Promise.withResolvers<never>();
  const hangUp = (): void => void client.end();
  lost.catch(() => undefined);
  client.on("error", lose).on("close", () => lose(signal.reason ?? new Error("the connection was lost")));
  signal.addEventListener("abort", hangUp);

  /** The client leaves some requests unanswered when the connection goes. */
  const attempt = <Value>(action: string, work: () => Promise<Value>): Promise<Value> =>
    Promise.race([lost, work()]).catch((error: unknown) => {
      throw connectionError(sshConnId, action, error);
    });
  let opening: Promise<Files> | undefined;
  const files = (): Promise<Files> => (opening ??= promisify(client.sftp.bind(client))().then(filesOver));

  try {
    await attempt(`log in to ${host ?? "a host"}`, async () => {
      const config = await configOf({ ...connection, host }, ssh2.utils.parseKey, (why) =>
        lose(new Error(why)),
      );
      signal.throwIfAborted();
      await Promise.race([lost, once(client.connect(config).setNoDelay(true), "ready")]);
    });
    return await use({
      run: (command, options = {}) => attempt("run the command", () => runCommand(client, command, options)),
      put: (from, to, options) =>
        attempt(`upload "${to}"`, async () => (await files()).put(from, to, options)),
      get: (from, to, options) =>
        attempt(`download "${from}"`, async () => (await files()).get(from, to, options)),
      stat: (file) => attempt(`look for "${file}"`, async () => (await files()).stat(file)),
      list: (folder) => attempt(`list "${folder}"`, async () => (await files()).list(folder)),
      remove: (file) => attempt(`remove "${file}"`, async () => (await files()).remove(file)),
    });
  } finally {
    signal.removeEventListener("abort", hangUp);
    client.end().destroy();
  }
}
