// Plain pg, since loading Kysely would take longer than all the rest of a command.
import pg from "pg";
import { connectionOptions } from "../../../db/client/connection-options.ts";
import type { Functions } from "../../../db/client/generated.ts";
import { maskPasswords } from "../../../db/client/settings.ts";
import { parseExactly } from "../input/json.ts";
import { explain } from "../terminal/failure.ts";
import type { Row } from "../terminal/output.ts";
import { remark } from "../terminal/streams.ts";
import { type WhenStopped, withDatabaseUrl } from "./location.ts";

const { JSON: JSON_TEXT, JSONB, INT8, NUMERIC, TIMESTAMPTZ, INTERVAL, DATE } = pg.types.builtins;
/** No such schema, table, function or column. */
const NOT_MIGRATED = ["3F000", "42P01", "42883", "42703"];

/** As Airflow writes a time: with six digits of a fraction, or none. */
function isoTime(text: string): string {
  return text
    .replace(" ", "T")
    .replace(/\.\d+/, (fraction) => fraction.padEnd(7, "0"))
    .replace(/\+00$/, "+00:00");
}

/** Values come as they will be printed: no digit and no microsecond is lost. */
function printableTypes(): pg.TypeOverrides {
  const types = new pg.TypeOverrides();
  for (const type of [JSON_TEXT, JSONB, INT8, NUMERIC]) types.setTypeParser(type, parseExactly);
  types.setTypeParser(TIMESTAMPTZ, isoTime);
  for (const type of [INTERVAL, DATE]) types.setTypeParser(type, String);
  return types;
}

/** One connection, for the views and functions of the `millrace` schema. */
export class Session {
  readonly #client: pg.Client;
  readonly url: string;

  constructor(client: pg.Client, url: string) {
    this.url = url;
    this.#client = client;
  }

  async rows<Shape = Row>(text: string, ...values: unknown[]): Promise<Shape[]> {
    try {
      return (await this.#client.query(text, values)).rows as Shape[];
    } catch (error) {
      if (!(error instanceof pg.DatabaseError && NOT_MIGRATED.includes(error.code ?? ""))) throw error;
      throw new Error(
        `The database is not set up for this version of Millrace (${error.message}). Run \`millrace db migrate\`.`,
        { cause: error },
      );
    }
  }

  /** The first row, or else an error with the message `missing`. */
  async one<Shape = Row>(missing: string, text: string, ...values: unknown[]): Promise<Shape> {
    const [row] = await this.rows<Shape>(text, ...values);
    if (row === undefined) throw new Error(missing);
    return row;
  }

  async column<Value = string>(text: string, ...values: unknown[]): Promise<Value[]> {
    return (await this.rows(text, ...values)).map((row) => Object.values(row)[0] as Value);
  }

  /** Calls a public function by named arguments. An undefined one takes its default. */
  async call<Name extends keyof Functions>(
    name: Name,
    args: Functions[Name]["args"],
  ): Promise<Functions[Name]["returns"]> {
    const given = Object.entries<unknown>(args).filter(([, value]) => value !== undefined);
    const named = given.map(([parameter], index) => `${parameter} => $${index + 1}`);
    const rows = await this.rows(
      `select * from millrace.${name}(${named.join(", ")})`,
      ...given.map(([, value]) => value),
    );
    // PostgreSQL names the column of a single value after its function.
    return rows[0] && name in rows[0] ? rows[0][name] : rows;
  }

  /** After an error the transaction ends with the connection. */
  async transaction<T>(work: () => Promise<T>): Promise<T> {
    await this.rows("begin");
    const result = await work();
    await this.rows("commit");
    return result;
  }
}

export async function withSessionAt<T>(url: string, use: (session: Session) => Promise<T>): Promise<T> {
  const client = new pg.Client({
    ...connectionOptions(url, "cli"),
    types: printableTypes(),
  });
  // The next query reports a broken connection.
  client.on("error", () => undefined);
  client.on("notice", ({ message = "" }) => remark(message));
  try {
    await client.connect().catch((cause: unknown) => {
      throw new Error(`Can't connect to ${maskPasswords(url)}: ${explain(cause)}`, { cause });
    });
    await client.query("set timezone = 'UTC'; set datestyle = 'ISO, YMD'");
    return await use(new Session(client, url));
  } finally {
    await client.end();
  }
}

export function withSession<T>(
  use: (session: Session) => Promise<T>,
  whenStopped: WhenStopped = "borrow",
): Promise<T> {
  return withDatabaseUrl(whenStopped, (url) => withSessionAt(url, use));
}

/** Fails with a plain message, before a library that would give an obscure one is let near the database. */
export function checkConnection(url: string): Promise<void> {
  return withSessionAt(url, async () => undefined);
}
