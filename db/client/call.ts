import { sql } from "kysely";
import type { Db } from "./connect.ts";
import { type Functions, functionShapes } from "./generated.ts";

/** Calls a SQL function by named arguments. An undefined one takes its default, and JSON goes in as text. */
export async function call<Name extends keyof Functions>(
  db: Db,
  name: Name,
  args: Functions[Name]["args"],
): Promise<Functions[Name]["returns"]> {
  const [schema, shape] = functionShapes[name];
  const named = Object.entries<unknown>(args)
    .filter(([, value]) => value !== undefined)
    .map(([parameter, value]) => sql`${sql.id(parameter)} => ${value}`);
  const { rows } = await sql<Record<string, unknown>>`
    select * from ${sql.id(schema, name)}(${sql.join(named)}) as result`.execute(db);
  return { rows, row: rows[0], value: Object.values(rows[0] ?? {})[0] }[shape];
}
