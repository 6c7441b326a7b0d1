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
  /** How long it lasts. A date would depend on the browser's clock agreeing with the database's. */
  seconds: number;
}

export type SsoIdentity = Functions["log_in_by_sso"]["args"];
type Login = Functions["log_in_by_sso"]["returns"];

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
      const { session, seconds } = await through(door, async (db) => {
        const result = await call(db, "log_in", { ...login, address });
        return { session: await sessionOf(db, result), seconds: result.retry_after_seconds };
      });
      if (seconds) {
        const message = `Too many failed logins. Try again in ${Math.ceil(seconds / 60)} min.`;
        throw new Refusal(429, message, { retryAfterSeconds: seconds });
      }
      if (!session) throw new Refusal(401, "Invalid credentials");
      return session;
    },
    bySso: async (identity) =>
      through("console", async (db) => sessionOf(db, await call(db, "log_in_by_sso", identity))),
    close: () => db.destroy(),
  };
}

async function sessionOf(db: Db, { token, expires_at }: Login): Promise<Session | undefined> {
  if (!token) return undefined;
  const left = sql<number>`ceil(date_part('epoch', ${expires_at}::timestamptz - millrace_engine.current_moment()))`;
  return { token, ...(await db.selectNoFrom(left.as("seconds")).executeTakeFirstOrThrow()) };
}
