// Reads a connection of Airflow's type ssh or sftp.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir, userInfo } from "node:os";
import path from "node:path";
import type { AnyAuthMethod, ConnectConfig, ServerHostKeyAlgorithm } from "ssh2";
import { type Connection, flagOf } from "../../index.ts";
import { hostName, keysIn, objectionTo, readKnownHosts, type TrustedKeys, typeOf } from "./host-keys.ts";

const USUAL_KEYS = ["~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa"];
const USUAL_KNOWN_HOSTS = ["~/.ssh/known_hosts", "/etc/ssh/ssh_known_hosts"];
const RSA_ALGORITHMS = ["rsa-sha2-512", "rsa-sha2-256", "ssh-rsa"];
const ALGORITHMS = [
  "ssh-ed25519",
  ...[256, 384, 521].map((bits) => `ecdsa-sha2-nistp${bits}`),
  ...RSA_ALGORITHMS,
];

type ParseKey = (key: string, passphrase?: string) => unknown;

const inHome = (file: string): string => path.resolve(file.replace(/^~(?=\/)/, homedir));
const textOf = (value: unknown): string | undefined =>
  typeof value === "string" && value ? value : undefined;

async function loginsOf(
  { login, password, extra }: Connection,
  parseKey: ParseKey,
): Promise<AnyAuthMethod[]> {
  const username = login ?? userInfo().username;
  const passphrase = textOf(extra.private_key_passphrase) ?? password ?? undefined;
  const keyFile = textOf(extra.key_file);
  // Pasted through a form or an environment variable, a key's line ends often come out as \n.
  const key = keyFile
    ? await readFile(inHome(keyFile), "utf8")
    : textOf(extra.private_key)?.replaceAll("\\n", "\n");
  const byKey = (text: string): AnyAuthMethod => ({
    type: "publickey",
    username,
    key: text.trim(),
    passphrase,
  });
  const logins: AnyAuthMethod[] = [];
  if (key !== undefined) {
    const parsed = parseKey(key.trim(), passphrase);
    if (parsed instanceof Error) throw new Error(`its private key can't be read: ${parsed.message}`);
    logins.push(byKey(key));
  }
  if (password) {
    logins.push({ type: "password", username, password });
    logins.push({
      type: "keyboard-interactive",
      username,
      prompt: (_name, _instructions, _language, prompts, finish) => finish(prompts.map(() => password)),
    });
  }
  if (logins.length > 0 || flagOf(extra.look_for_keys) === false) return logins;
  const usual = await Promise.all(
    USUAL_KEYS.map(inHome)
      .filter(existsSync)
      .map((file) => readFile(file, "utf8")),
  );
  const agent = process.env.SSH_AUTH_SOCK;
  return [...(agent ? [{ type: "agent", username, agent } as const] : []), ...usual.map(byKey)];
}

async function trustedKeys({ extra }: Connection, name: string): Promise<TrustedKeys> {
  const [given, file] = [textOf(extra.host_key), textOf(extra.known_hosts)];
  if (given === undefined) return readKnownHosts((file ? [file] : USUAL_KNOWN_HOSTS).map(inHome), name);
  const trusted = keysIn(given);
  if (trusted.length === 0)
    throw new Error('its host_key must be a public key, such as "ssh-ed25519 AAAA...".');
  return { trusted, revoked: [] };
}

/** `refuse` is told why the host's key is not trusted. */
export async function configOf(
  connection: Connection,
  parseKey: ParseKey,
  refuse: (reason: string) => void,
): Promise<ConnectConfig> {
  const { host, login, extra } = connection;
  if (!host) throw new Error("it has no host.");
  const port = connection.port ?? 22;
  const name = hostName(host, port);
  const keys = await trustedKeys(connection, name);
  const skipsCheck = /^true$/i.test(String(extra.no_host_key_check)) && !textOf(extra.host_key);
  // A host has keys of several types, and shows the first that is asked for.
  const known = keys.trusted.map(typeOf).flatMap((type) => (type === "ssh-rsa" ? RSA_ALGORITHMS : type));
  const preferred = ALGORITHMS.toSorted((one, other) => +known.includes(other) - +known.includes(one));
  return {
    host,
    port,
    username: login ?? userInfo().username,
    authHandler: await loginsOf(connection, parseKey),
    readyTimeout: Number(extra.conn_timeout ?? extra.timeout ?? 30) * 1000,
    keepaliveInterval: 30_000,
    algorithms: { serverHostKey: preferred as ServerHostKeyAlgorithm[] },
    hostVerifier(key: Buffer) {
      const objection = skipsCheck ? undefined : objectionTo(key, name, keys);
      if (objection) refuse(objection);
      return objection === undefined;
    },
  };
}
