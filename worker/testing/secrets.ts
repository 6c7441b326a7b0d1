import { describeError } from "../../db/client/errors.ts";
import { readConnection, toChange } from "../../db/client/secrets/connection-formats.ts";
import { type Keyring, saveConnection, saveVariable } from "../../db/client/secrets/index.ts";
import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";
import type { RunOptions } from "./types.ts";

/** Leaves the database with only the given variables and connections. */
export async function storeSecrets(db: Db, keyring: Keyring, options: RunOptions): Promise<void> {
  const { variables = {}, connections = {}, secretVariables = [] } = options;
  await db.deleteFrom("millrace_engine.variables").execute();
  await db.deleteFrom("millrace_engine.connections").execute();
  for (const [key, given] of Object.entries(variables)) {
    const value = typeof given === "string" ? given : JSON.stringify(given);
    await saveVariable((name, args) => call(db, name, args), keyring, {
      key,
      value,
      isSecret: secretVariables.includes(key),
    });
  }
  for (const [connId, given] of Object.entries(connections)) {
    try {
      await saveConnection(
        (name, args) => call(db, name, args),
        keyring,
        toChange(connId, readConnection(given)),
      );
    } catch (cause) {
      throw new Error(`The connection "${connId}" can't be used: ${describeError(cause)}.`, { cause });
    }
  }
}
