import { createCipheriv, createDecipheriv, hkdfSync, randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ensureHomeFolder, readIfPresent, remember } from "../cluster/home.ts";
import { SecretsError } from "./error.ts";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const SHORTEST_KEY = 32;

/** Where a sealed value belongs. It opens nowhere else, so copying it to another row gains nothing. */
export type Place = `${"variable" | "password" | "extra"} ${string}` | "task data";

/** The SQL function secret_key_id(), called as the owner. */
export type AskKeyId = (proposed?: string) => Promise<string | null>;

function derive(text: string, purpose: string, bytes: number): Buffer {
  return Buffer.from(hkdfSync("sha256", text, "millrace", purpose, bytes));
}

function readKeys(list: string, source: string): Map<string, Buffer> {
  const texts = list.split(/[\s,]+/).filter(Boolean);
  if (texts.some((text) => text.length < SHORTEST_KEY)) {
    throw new SecretsError(
      "key",
      `${source} has a key of under ${SHORTEST_KEY} characters. Make one with: openssl rand -base64 32`,
    );
  }
  return new Map(texts.map((text) => [derive(text, "id", 8).toString("hex"), derive(text, "seal", 32)]));
}

const newKey = (): string => randomBytes(32).toString("base64url");

/** The keys of MILLRACE_SECRET_KEY, newest first, or else those in the home folder. */
export class Keyring {
  readonly #file: string;
  readonly #configured: string;
  #keys: Map<string, Buffer>;

  constructor(homeFolder: string, configured = process.env.MILLRACE_SECRET_KEY ?? "") {
    this.#file = path.join(homeFolder, "secret-key");
    this.#configured = configured.trim();
    this.#keys = this.#read();
  }

  get newestId(): string | undefined {
    return this.#keys.keys().next().value;
  }

  /** The database's key id. A database that has none gets our newest key, which is generated if need be. */
  async agree(askKeyId: AskKeyId): Promise<string> {
    const known = await askKeyId();
    if (known !== null) return known;
    if (this.newestId === undefined) this.#createFile();
    return String(await askKeyId(this.newestId));
  }

  /** Puts a new key first in the home folder's file. Configured keys are for their owner to change. */
  generateNewest(): void {
    if (this.#configured) return;
    ensureHomeFolder(path.dirname(this.#file));
    remember(this.#file, `${newKey()}\n${readIfPresent(this.#file) ?? ""}`.trim());
    this.#keys = this.#read();
  }

  /** Throws, saying what to do, unless this key is here. */
  require(keyId: string): Buffer {
    // A rotation may have added to the file since it was read.
    if (!this.#keys.has(keyId)) this.#keys = this.#read();
    const key = this.#keys.get(keyId);
    if (key) return key;
    const problem = this.#configured
      ? "MILLRACE_SECRET_KEY does not match"
      : `MILLRACE_SECRET_KEY is not set, and ${this.#file} does not have`;
    throw new SecretsError(
      "key",
      `${problem} the key that this database's secrets are encrypted with (its id is ${keyId}). ` +
        "Give every Millrace process the same MILLRACE_SECRET_KEY",
    );
  }

  seal(keyId: string, place: Place, text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.require(keyId), nonce).setAAD(Buffer.from(place));
    const bytes = Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    return `${keyId}.${bytes.toString("base64url")}`;
  }

  open(place: Place, sealed: string): string {
    const [keyId = "", encoded = ""] = sealed.split(".");
    const key = this.require(keyId);
    const bytes = Buffer.from(encoded, "base64url");
    try {
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([
        decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]).toString();
    } catch {
      throw new SecretsError(
        "key",
        `The encrypted ${place} is damaged, or was copied from elsewhere. Set it again`,
      );
    }
  }

  #read(): Map<string, Buffer> {
    if (this.#configured) return readKeys(this.#configured, "MILLRACE_SECRET_KEY");
    return readKeys(existsSync(this.#file) ? readFileSync(this.#file, "utf8") : "", this.#file);
  }

  /** Of several processes that start together, one writes the file, whole, and all read that. */
  #createFile(): void {
    ensureHomeFolder(path.dirname(this.#file));
    const draft = `${this.#file}.${randomUUID()}`;
    writeFileSync(draft, `${newKey()}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, this.#file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      rmSync(draft);
    }
    this.#keys = this.#read();
  }
}
