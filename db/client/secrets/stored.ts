// Opens rows of the engine's tables, which only the owner can read.
import type { Database } from "../generated.ts";
import type { ConnectionFields } from "./connection-formats.ts";
import type { Keyring } from "./keyring.ts";

export type StoredVariable = Database["millrace_engine.variables"];
export type StoredConnection = Database["millrace_engine.connections"];

export function openVariable(keyring: Keyring, { key, value, sealed_value }: StoredVariable): string {
  return value ?? keyring.open(`variable ${key}`, String(sealed_value));
}

export function openConnection(keyring: Keyring, stored: StoredConnection): ConnectionFields {
  const { conn_id, conn_type, description, login, host, port, schema, sealed_password, sealed_extra } =
    stored;
  const password = sealed_password && keyring.open(`password ${conn_id}`, sealed_password);
  const extra = sealed_extra && keyring.open(`extra ${conn_id}`, sealed_extra);
  return { conn_type, description, login, password, host, port, schema, extra };
}
