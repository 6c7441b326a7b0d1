import { call } from "../call.ts";
import type { Db } from "../connect.ts";
import { describeError } from "../errors.ts";
import { SecretsError } from "./error.ts";
import type { Keyring, Place } from "./keyring.ts";

export interface Rotation {
  keyId: string;
  resealed: number;
  /** What none of the keys opens, and was left as it is. */
  unreadable: string[];
}

const FORCE = "If that key is lost for good, add --force";

/**
 * Seals everything again with the newest key. The switch, the variables and the connections are one transaction.
 * Task data follows run by run, so that no run waits for long. `db` is connected as the owner.
 */
export async function rotateKey(db: Db, keyring: Keyring, isForced: boolean): Promise<Rotation> {
  const lastId = await keyring.agree((proposed) => call(db, "secret_key_id", { proposed }));
  try {
    keyring.require(lastId);
  } catch (error) {
    if (!isForced) throw new SecretsError("key", `${describeError(error)}, as NEW,OLD to rotate. ${FORCE}`);
  }
  keyring.generateNewest();
  const rotation: Rotation = { keyId: String(keyring.newestId), resealed: 0, unreadable: [] };

  function swapsFor(held: { place: string | null; sealed: string | null }[]): string {
    const swaps: Record<string, string> = {};
    for (const { place, sealed } of held as { place: Place; sealed: string }[]) {
      try {
        swaps[sealed] = keyring.seal(rotation.keyId, place, keyring.open(place, sealed));
        rotation.resealed++;
      } catch {
        rotation.unreadable.push(place);
      }
    }
    return JSON.stringify(swaps);
  }

  await db.transaction().execute(async (transaction) => {
    const swaps = swapsFor(await call(transaction, "switch_secret_key", { key_id: rotation.keyId }));
    if (rotation.unreadable.length > 0 && !isForced) {
      throw new SecretsError(
        "key",
        `Nothing was changed, since no key opens: ${rotation.unreadable.join(", ")}. ${FORCE}`,
      );
    }
    await call(transaction, "swap_sealed_entries", { swaps });
  });

  for (const run_key of await call(db, "runs_with_old_seals", {})) {
    const seals = await call(db, "old_seals_in_run", { run_key });
    const swaps = swapsFor(seals.map((sealed) => ({ place: "task data", sealed })));
    await call(db, "swap_seals_in_run", { run_key, swaps });
  }
  return rotation;
}
