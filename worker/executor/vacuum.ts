import { sql } from "kysely";
import type { Db } from "../../db/client/connect.ts";

const claimsPerVacuum = 10_000;
/** A vacuum reads a table's whole indexes, so one with a million waiting rows gets it that much more rarely. */
const restFactor = 25;

/** Dead rows slow the claim, and under load they pile up far faster than autovacuum wakes. */
export function vacuumAsClaimsGo(db: Db): (claimed: number) => void {
  const tables = ["ready", "attempts", "dag_requests"].map((name) => ({ name, restsUntil: 0 }));
  let sinceVacuum = 0;

  async function vacuum(table: (typeof tables)[number]): Promise<void> {
    const startedAt = performance.now();
    if (startedAt < table.restsUntil) return;
    table.restsUntil = Infinity;
    await sql`vacuum (skip_locked, index_cleanup on) ${sql.id("millrace_engine", table.name)}`
      .execute(db)
      .catch(() => undefined);
    table.restsUntil = startedAt + Math.min(60_000, restFactor * (performance.now() - startedAt));
  }

  async function vacuumAll(): Promise<void> {
    for (const table of tables) await vacuum(table);
  }

  return (claimed) => {
    sinceVacuum += claimed;
    if (sinceVacuum < claimsPerVacuum) return;
    sinceVacuum = 0;
    void vacuumAll();
  };
}
