import { call } from "../call.ts";
import type { Db } from "../connect.ts";
import { describeError } from "../errors.ts";
import { Keyring } from "./keyring.ts";

/** A service's keyring. With the wrong key the service says so and goes on, since most work needs no secret. */
export async function startKeyring(
  db: Db,
  { homeFolder, log }: { homeFolder: string; log: { error(message: string): void } },
): Promise<Keyring> {
  const keyring = new Keyring(homeFolder);
  const keyId = await keyring.agree((proposed) => call(db, "secret_key_id", { proposed }));
  try {
    keyring.require(keyId);
  } catch (error) {
    log.error(`${describeError(error)}. Until then this one can't read or store secrets.`);
  }
  return keyring;
}
