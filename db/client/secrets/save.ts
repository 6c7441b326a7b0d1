// Encrypts here, and leaves every decision about who may store what to the SQL functions.
import { isJsonObject, parseIfJson } from "../exact-json.ts";
import type { Functions } from "../generated.ts";
import { NoKeyError, SecretsError } from "./error.ts";
import type { Keyring, Place } from "./keyring.ts";
import { MASK, replaceSensitive, secretPatterns, sensitiveParts } from "./sensitive.ts";

type Name =
  "sealing_brief" | "set_variable" | "set_sealed_variable" | "describe_variable" | "set_sealed_connection";

/** Calls a function of the `millrace` schema as the caller, best within one transaction. */
export type CallFunction = <Called extends Name>(
  name: Called,
  args: Functions[Called]["args"],
) => Promise<unknown>;

/** In both, an undefined field stays as it is, null removes it, and *** keeps the secret that it stands for. */
interface Change {
  description?: string | null;
  /** True only changes (else P0002), false only creates (else 23505), and undefined does either. */
  mustExist?: boolean;
}

export interface VariableChange extends Change {
  key: string;
  value?: string;
  /** Encrypts it whatever its name. A secret stays one until it is deleted. */
  isSecret?: boolean;
}

export interface ConnectionChange extends Change {
  connId: string;
  connType?: string;
  host?: string | null;
  port?: number | null;
  schema?: string | null;
  login?: string | null;
  password?: string | null;
  /** The text of a JSON object. */
  extra?: string | null;
}

interface Brief {
  exists: boolean;
  keyId: string | null;
  patterns: unknown;
  /** The variable's value or the connection's extra. */
  sealed: string | null;
}

function seal(keyring: Keyring, { keyId }: Brief, place: Place, text: string): string {
  if (keyId !== null) return keyring.seal(keyId, place, text);
  throw new NoKeyError();
}

function refuseMask(subject: string): never {
  throw new SecretsError(
    "input",
    `${subject} is ${MASK}, which stands for a stored secret, and there is none. Give the real value`,
  );
}

/** A secret comes back only at the path where it was, so it comes out masked again. */
function restoreMasked(text: string, keyring: Keyring, brief: Brief, place: Place): string {
  const patterns = secretPatterns(brief.patterns);
  const masks = { ...patterns, text: /^\*\*\*$/ };
  const document = parseIfJson(text);
  if (!sensitiveParts(document, masks).includes(MASK)) return text;
  const stored = new Map<string, unknown>();
  const before = brief.sealed === null ? undefined : parseIfJson(keyring.open(place, brief.sealed));
  replaceSensitive(before, patterns, (_text, path, value) => stored.set(path, value));
  const whole = replaceSensitive(document, masks, (part, path, value) =>
    part === MASK ? (stored.get(path) ?? value) : value,
  );
  replaceSensitive(
    whole,
    patterns,
    (part, path) => part === MASK && refuseMask(`In the ${place}, ${path.slice(1)}`),
  );
  return JSON.stringify(whole);
}

export async function saveVariable(
  call: CallFunction,
  keyring: Keyring,
  change: VariableChange,
): Promise<void> {
  const { key, value, mustExist } = change;
  const description = change.description === null ? "" : change.description;
  const brief = (await call("sealing_brief", { kind: "variable", name: key })) as Brief;
  const patterns = secretPatterns(brief.patterns);
  const common = { key, description, must_exist: mustExist };
  const isSecret = change.isSecret === true || brief.sealed !== null || patterns.name.test(key);

  if (value === undefined || (isSecret && value === MASK)) {
    const isRefusedBySql = mustExist === !brief.exists;
    if (isRefusedBySql || (!brief.exists && value === undefined)) {
      await call("set_sealed_variable", { ...common, sealed_value: null });
    } else if (brief.sealed === null && isSecret) {
      throw new SecretsError("input", `To store the variable '${key}' as a secret, give its real value`);
    } else if (description !== undefined) {
      await call("describe_variable", { key, description });
    }
  } else if (isSecret || sensitiveParts(parseIfJson(value) ?? value, patterns).length > 0) {
    const place = `variable ${key}` as const;
    const whole = restoreMasked(value, keyring, brief, place);
    await call("set_sealed_variable", { ...common, sealed_value: seal(keyring, brief, place, whole) });
  } else {
    await call("set_variable", { ...common, value });
  }
}

function sealExtra(keyring: Keyring, brief: Brief, connId: string, extra: string | null): object {
  if (!extra?.trim()) return { sealed_extra: null, masked_extra: null };
  const document = parseIfJson(extra);
  if (!isJsonObject(document)) {
    throw new SecretsError(
      "input",
      `The extra of connection '${connId}' must be a JSON object, such as {"sslmode": "require"}`,
    );
  }
  const patterns = secretPatterns(brief.patterns);
  const place = `extra ${connId}` as const;
  return {
    sealed_extra: seal(keyring, brief, place, restoreMasked(extra, keyring, brief, place)),
    masked_extra:
      sensitiveParts(document, patterns).length === 0
        ? extra
        : JSON.stringify(replaceSensitive(document, patterns, () => MASK)),
  };
}

export async function saveConnection(
  call: CallFunction,
  keyring: Keyring,
  change: ConnectionChange,
): Promise<void> {
  const { connId, connType, description, host, port, schema, login, password, extra, mustExist } = change;
  const brief = (await call("sealing_brief", { kind: "connection", name: connId })) as Brief;
  if (password === MASK && !brief.exists && !mustExist) refuseMask(`The password of connection '${connId}'`);
  const changes = {
    ...{ conn_type: connType, description, host, port, schema, login },
    ...(password !== undefined &&
      password !== MASK && {
        sealed_password: password && seal(keyring, brief, `password ${connId}`, password),
      }),
    ...(extra !== undefined && sealExtra(keyring, brief, connId, extra)),
  };
  await call("set_sealed_connection", {
    conn_id: connId,
    changes: JSON.stringify(changes),
    must_exist: mustExist,
  });
}
