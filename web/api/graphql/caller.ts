import { type WithPgClient } from "postgraphile/@dataplan/pg";
import { makePgAdaptorWithPgClient, type NodePostgresPgClient } from "postgraphile/adaptors/pg";
import pg from "pg";
import type { Actor } from "../../../db/client/acting.ts";
import type { Db } from "../../../db/client/connect.ts";
import type { WebContext } from "../context.ts";
import { refusal } from "./errors.ts";
import { Budget, limits } from "./limits.ts";
import type { RunNotices } from "./live/run-notices.ts";

export interface Services extends WebContext {
  runNotices: RunNotices;
}

/** One operation's way to the database. `act` and `withPgClient` take turns, so neither may be called inside either. */
export interface Caller {
  services: Services;
  budget: Budget;
  /** Aborts when the caller stops listening. */
  ending: AbortController;
  /** Runs `work` with the caller's permissions, or throws if they are no longer logged in. */
  act<Result>(work: (db: Db) => Promise<Result>): Promise<Result>;
  withPgClient: WithPgClient<NodePostgresPgClient>;
}

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- Grafast's only way to type its context.
  namespace Grafast {
    interface Context {
      caller: Caller;
    }
  }
}

function timedOut(): Error {
  const message = `The request needs more database time than the limit of ${limits.databaseMs / 1000} s`;
  return refusal("TIMEOUT", message, "Ask for less, or narrow it with a filter.");
}

/** A prepared statement soon keeps one plan for all values, and would look for the few running runs as for any state. */
const unprepared = (client: NodePostgresPgClient): NodePostgresPgClient => ({
  ...client,
  query: (statement) => client.query({ ...statement, name: undefined }),
});

export function createCaller(services: Services, actor: Actor): Caller {
  const { gate, pool } = services;
  const withPoolClient = makePgAdaptorWithPgClient(pool);
  const budget = new Budget();
  let turn: Promise<unknown> = Promise.resolve();

  /** So that one request never holds more than one of the pool's connections. */
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = turn.then(work);
    turn = result.catch(() => undefined);
    return result;
  }

  async function withinBudget<Result>(work: () => Promise<Result>): Promise<Result> {
    if (budget.remainingMs <= 0) throw timedOut();
    const began = performance.now();
    try {
      return await work();
    } catch (error) {
      throw error instanceof pg.DatabaseError && error.code === "57014" ? timedOut() : error;
    } finally {
      budget.spend(performance.now() - began);
    }
  }

  return {
    services,
    budget,
    ending: new AbortController(),
    // Outside the budget, since a quiet subscription polls without renewing it.
    act: (work) =>
      inTurn(() =>
        gate.actAs(actor, async (db) => {
          const me = db.selectFrom("millrace.users").select("username").where("is_me", "=", true);
          if (await me.executeTakeFirst()) return work(db);
          const hint =
            "Send the header `Authorization: Bearer <token>` with a valid token, or log in to the console.";
          throw refusal("UNAUTHENTICATED", "You are not logged in", hint);
        }),
      ),
    withPgClient: (_settings, work) =>
      inTurn(() => {
        const own = { statement_timeout: String(budget.remainingMs), timezone: "UTC" };
        return withinBudget(() =>
          withPoolClient({ ...gate.settingsFor(actor), ...own }, (client) => work(unprepared(client))),
        );
      }),
  };
}
