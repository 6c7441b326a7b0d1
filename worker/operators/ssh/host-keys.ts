// Which keys a host may present: the connection's host_key, or else its entries in known_hosts.
import { createHash, createHmac } from "node:crypto";
import { readFile } from "node:fs/promises";

export interface TrustedKeys {
  /** In SSH's wire format. */
  trusted: Buffer[];
  revoked: Buffer[];
}

export function typeOf(key: Buffer): string {
  return key.toString("latin1", 4, 4 + key.readUInt32BE(0));
}

/** As known_hosts spells it. */
export function hostName(host: string, port: number): string {
  return port === 22 ? host.toLowerCase() : `[${host.toLowerCase()}]:${port}`;
}

/** From a `.pub` file, the output of ssh-keyscan or bare base64. The wire format always starts with AAAA. */
export function keysIn(text: string): Buffer[] {
  return (text.match(/(?<=^|\s)AAAA[\w+/]{20,}=*/g) ?? []).map((key) => Buffer.from(key, "base64"));
}

function fits(pattern: string, name: string): boolean {
  const [, salt, hash] = /^\|1\|(.+)\|(.+)$/.exec(pattern) ?? [];
  if (salt) return createHmac("sha1", Buffer.from(salt, "base64")).update(name).digest("base64") === hash;
  const source = pattern
    .replace(/[^\w*?]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".");
  return new RegExp(`^${source}$`, "i").test(name);
}

function isNamed(patterns: string, name: string): boolean {
  const matches = patterns.split(",").filter((pattern) => fits(pattern.replace(/^!/, ""), name));
  return matches.length > 0 && !matches.some((pattern) => pattern.startsWith("!"));
}

export function knownKeys(knownHosts: string, name: string): TrustedKeys {
  const keys: TrustedKeys = { trusted: [], revoked: [] };
  for (const line of knownHosts.split("\n")) {
    const [, marker, patterns, key] = /^\s*(?:@(\S+)\s+)?([^#@\s]\S*)\s+\S+\s+(\S+)/.exec(line) ?? [];
    if (!patterns || !key || marker === "cert-authority" || !isNamed(patterns, name)) continue;
    keys[marker === "revoked" ? "revoked" : "trusted"].push(...keysIn(key));
  }
  return keys;
}

export async function readKnownHosts(files: string[], name: string): Promise<TrustedKeys> {
  const texts = files.map((file) =>
    readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
      if (error.code === "ENOENT") return "";
      throw error;
    }),
  );
  return knownKeys((await Promise.all(texts)).join("\n"), name);
}

/** Why the key is not to be trusted, if it isn't. */
export function objectionTo(
  key: Buffer,
  name: string,
  { trusted, revoked }: TrustedKeys,
): string | undefined {
  const fingerprint = `SHA256:${createHash("sha256").update(key).digest("base64").replace(/=+$/, "")}`;
  if (revoked.some((one) => one.equals(key))) return `The host key of ${name} (${fingerprint}) is revoked.`;
  if (trusted.some((one) => one.equals(key))) return undefined;
  const problem =
    trusted.length > 0
      ? `The host key of ${name} is not the trusted one, so another machine may be posing as it.`
      : `The host key of ${name} is not trusted yet.`;
  return (
    `${problem} Its fingerprint is ${fingerprint}. If the host's owner confirms that, put ` +
    `"host_key": "${typeOf(key)} ${key.toString("base64")}" in the connection's extra, or add the key to known_hosts.`
  );
}
