import { sql } from "kysely";
import { call } from "./call.ts";
import type { Db } from "./connect.ts";

export type Door = "console" | "graphql" | "rest";

export interface Actor {
  /** A session or API token. Without one the actor is nobody, and sees nothing. */
  token: string | undefined;
  door: Door;
}

export interface Gate {
  /** The transaction-local settings under which the owner's connection has exactly the actor's permissions. */
  settingsFor(actor: Actor): Record<string, string>;
  /** Runs `work` in one transaction under those settings. */
  actAs<Result>(actor: Actor, work: (db: Db) => Promise<Result>): Promise<Result>;
}

/** `db` is connected as the owner. */
export async function openGate(db: Db, statementTimeoutMs = 30_000): Promise<Gate> {
  const role = await call(db, "member_role", {});
  const settingsFor = ({ token, door }: Actor): Record<string, string> => ({
    role,
    "millrace.token": token ?? "",
    "millrace.door": door,
    statement_timeout: String(statementTimeoutMs),
    // Row security inflates the planner's estimates far past the point where compiling would pay.
    jit: "off",
  });
  return {
    settingsFor,
    actAs: (actor, work) =>
      db.transaction().execute(async (transaction) => {
        const settings = JSON.stringify(settingsFor(actor));
        await sql`select set_config(key, value, true) from json_each_text(${settings})`.execute(transaction);
        return work(transaction);
      }),
  };
}
