// What the clouds' secrets backends share: Airflow's `backend_kwargs`, and how they turn a key into a secret's name.
import type { Connection } from "../../index.ts";

export interface SecretNaming {
  /** Null: never ask for a connection. "": no prefix. */
  connections_prefix?: string | null;
  variables_prefix?: string | null;
  /** A regular expression. Only keys that start with a match are asked for, in any case. */
  connections_lookup_pattern?: string | null;
  variables_lookup_pattern?: string | null;
  sep?: string;
}

const KINDS = ["connections", "variables"] as const;
// Millrace reads no settings from secrets, but Airflow's options for that may stay.
const NAMING_OPTIONS = [...KINDS, "config"].flatMap((kind) => [`${kind}_prefix`, `${kind}_lookup_pattern`]);

/** A misspelt prefix would find nothing, and the lookup would quietly go on to the database. */
export function checkBackendOptions(options: object, others: readonly string[]): void {
  const known = [...NAMING_OPTIONS, "sep", ...others];
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new Error(`there is no option "${unknown}". The options are ${known.join(", ")}`);
}

/** Undefined if the store is not to be asked. */
export function secretName(
  naming: SecretNaming,
  defaultSep: string,
  kind: (typeof KINDS)[number],
  key: string,
): string | undefined {
  const { sep = defaultSep, [`${kind}_prefix` as const]: prefix = `airflow${defaultSep}${kind}` } = naming;
  const pattern = naming[`${kind}_lookup_pattern`];
  if (prefix === null || (pattern && !new RegExp(pattern, "iy").test(key))) return undefined;
  return prefix === "" || prefix.endsWith(sep) ? prefix + key : prefix + sep + key;
}

/** A backend can't look its own connection up, so its options stand in for one. */
export function namelessConnection(extra: Record<string, unknown>): Connection {
  const empty = { description: null, host: null, port: null, schema: null, login: null, password: null };
  return { connId: "", connType: "", uri: "", ...empty, extra };
}
