import { Kysely, PostgresDialect, sql } from "kysely";
import type { Door } from "../../../db/client/acting.ts";
import { call } from "../../../db/client/call.ts";
import { createPool, type Db } from "../../../db/client/connect.ts";
import type { Functions } from "../../../db/client/generated.ts";
import type { PasswordLogin } from "./password.ts";
import { Refusal } from "./refusal.ts";

const maxWaitingLogins = 50;

export interface Session {
  token: string;
  expiresAt: Date;
}

export type SsoIdentity = Functions["log_in_by_sso"]["args"];

export interface Sessions {
  byPassword(login: PasswordLogin, address: string, door: Door): Promise<Session>;
  /** Undefined if the person has no role or is deactivated. */
  bySso(identity: SsoIdentity): Promise<Session | undefined>;
  close(): Promise<void>;
}

/** Hashing is slow on purpose, so logins have two connections of their own, and can't starve other requests. */
export function openSessions(url: string): Sessions {
  const pool = createPool(url, "logins", { max: 2 });
  const db: Db = new Kysely({ dialect: new PostgresDialect({ pool }) });

  function through<Result>(door: Door, work: (db: Db) => Promise<Result>): Promise<Result> {
    if (pool.waitingCount >= maxWaitingLogins) {
      throw new Refusal(429, `${maxWaitingLogins} logins are waiting already. Try again in a moment.`, {
        retryAfterSeconds: 5,
      });
    }
    return db.transaction().execute(async (transaction) => {
      await sql`select set_config('millrace.door', ${door}, true)`.execute(transaction);
      return work(transaction);
    });
  }

  return {
    async byPassword(login, address, door) {
      const result = await through(door, (db) => call(db, "log_in", { ...login, address }));
      const seconds = result.retry_after_seconds;
      if (seconds) {
        const message = `Too many failed logins. Try again in ${Math.ceil(seconds / 60)} min.`;
        throw new Refusal(429, message, { retryAfterSeconds: seconds });
      }
      const session = sessionOf(result);
      if (!session) throw new Refusal(401, "Invalid credentials");
      return session;
    },
    bySso: async (identity) =>
      sessionOf(await through("console", (db) => call(db, "log_in_by_sso", identity))),
    close: () => db.destroy(),
  };
}

function sessionOf({ token, expires_at }: Functions["log_in_by_sso"]["returns"]): Session | undefined {
  return token && expires_at ? { token, expiresAt: expires_at } : undefined;
}
