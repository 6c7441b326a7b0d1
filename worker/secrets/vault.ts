// Finds variables and connections for tasks, in order: the backend's answer, the environment, the database.
import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";
import { describeError } from "../../db/client/errors.ts";
import { parseIfJson } from "../../db/client/exact-json.ts";
import {
  type ConnectionFields,
  connectionUri,
  readConnection,
} from "../../db/client/secrets/connection-formats.ts";
import type { Keyring } from "../../db/client/secrets/keyring.ts";
import { type CallFunction, saveVariable } from "../../db/client/secrets/save.ts";
import { passwordsIn, secretPatterns, sensitiveParts } from "../../db/client/secrets/sensitive.ts";
import { startKeyring } from "../../db/client/secrets/start.ts";
import {
  openConnection,
  openVariable,
  type StoredConnection,
  type StoredVariable,
} from "../../db/client/secrets/stored.ts";
import type { Logger } from "../processes/log.ts";
import type { Questions } from "../sdk/attempt.ts";
import { fromEnvironment, isLookup } from "./environment.ts";
import { openJson } from "./task-data.ts";

export interface VaultOptions {
  homeFolder: string;
  log: Logger;
  /** Where to find MILLRACE_VAR_*, MILLRACE_CONN_* and the backend's name. Default: the process's own. */
  secretsEnvironment?: NodeJS.ProcessEnv;
}

/** Both are JSON text. */
export type Ask = (name: keyof Questions, question: string) => Promise<string>;
type Learn = (secret: string) => void;

export interface Vault {
  keyring: Keyring;
  currentKeyId(): Promise<string>;
  /** Answers any question in clear, and tells `learn` each secret that is in the answer. */
  answer(name: keyof Questions, question: string, askDatabase: Ask, learn: Learn): Promise<string>;
}

interface Lookup<Stored> {
  key: string;
  /** From the backend. */
  found?: string;
  stored: () => Promise<Stored | null>;
  learn: Learn;
}

function readFrom(source: string, key: string, text: string): ConnectionFields {
  try {
    return readConnection(text);
  } catch (cause) {
    throw new Error(`The connection "${key}" from ${source} can't be used: ${describeError(cause)}.`, {
      cause,
    });
  }
}

export async function openVault(db: Db, options: VaultOptions): Promise<Vault> {
  const { secretsEnvironment: environment = process.env } = options;
  const keyring = await startKeyring(db, options);
  const patterns = secretPatterns(await call(db, "secret_patterns", {}));
  const withPasswords = (parts: string[]): string[] =>
    parts.flatMap((part) => [part, ...passwordsIn(part, patterns)]);

  async function variable({
    key,
    found,
    stored,
    learn,
  }: Lookup<StoredVariable>): Promise<Questions["variable"]["answer"]> {
    const outside = found ?? fromEnvironment(environment, "VAR", key)?.text;
    const row = outside === undefined ? await stored() : null;
    const value = row ? openVariable(keyring, row) : outside;
    if (value !== undefined && row?.sealed_value !== null) secretsIn(key, value, row !== null).forEach(learn);
    return { value };
  }

  function secretsIn(key: string, value: string, isSealed: boolean): string[] {
    const document = parseIfJson(value);
    const parts = sensitiveParts(document ?? value, patterns);
    if (!patterns.name.test(key) && parts.length > 0) return [value, ...withPasswords(parts)];
    // Where no key says which parts are the secret, all are.
    if (!isSealed && !patterns.name.test(key)) return [];
    return withPasswords([value, ...sensitiveParts({ whole: document }, { ...patterns, name: /^/ })]);
  }

  /** Each call goes by way of `askDatabase`, which waits out an outage and refuses a try that has been superseded. */
  async function setVariable(
    change: Questions["set_variable"]["ask"],
    askDatabase: Ask,
    learn: Learn,
  ): Promise<void> {
    const { key, value } = change;
    const callForTask: CallFunction = async (call, args) => {
      if (call === "set_sealed_variable") secretsIn(key, value, true).forEach(learn);
      return JSON.parse(await askDatabase("set_variable", JSON.stringify({ call, key, ...args }))) as unknown;
    };
    await saveVariable(callForTask, keyring, change);
  }

  async function findConnection({
    key,
    found,
    stored,
  }: Lookup<StoredConnection>): Promise<ConnectionFields | null> {
    if (found !== undefined) return readFrom("the secrets backend", key, found);
    const set = fromEnvironment(environment, "CONN", key);
    if (set) return readFrom(set.name, key, set.text);
    const row = await stored();
    return row && openConnection(keyring, row);
  }

  async function connection(lookup: Lookup<StoredConnection>): Promise<Questions["connection"]["answer"]> {
    const fields = await findConnection(lookup);
    if (!fields) return {};
    const parts = sensitiveParts([fields.host, parseIfJson(fields.extra ?? "")], patterns);
    [fields.password ?? "", ...withPasswords(parts)].forEach(lookup.learn);
    const { conn_type: connType, ...rest } = fields;
    return { connection: { connId: lookup.key, connType, ...rest, uri: connectionUri(fields) } };
  }

  return {
    keyring,
    currentKeyId: () => call(db, "secret_key_id", {}),
    async answer(name, question, askDatabase, learn) {
      if (name === "mask") {
        learn((JSON.parse(question) as Questions["mask"]["ask"]).secret);
        return "{}";
      }
      if (name === "set_variable") {
        await setVariable(JSON.parse(question) as Questions["set_variable"]["ask"], askDatabase, learn);
        return "{}";
      }
      if (!isLookup(name)) return openJson(await askDatabase(name, question), keyring, learn);
      const stored = async (): Promise<never> => JSON.parse(await askDatabase(name, question)) as never;
      const lookup = { ...(JSON.parse(question) as { key: string; found?: string }), stored, learn };
      return JSON.stringify(await (name === "variable" ? variable(lookup) : connection(lookup)));
    },
  };
}
