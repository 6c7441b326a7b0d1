import { randomUUID } from "node:crypto";
import type { Bench } from "../scenario.ts";
import type { Installation } from "./installation.ts";
import { connect } from "./server.ts";

/** The ways in, for one user. Each throws on a refusal. */
export interface Doors {
  /** For psql, as this user. */
  url: string;
  sql(query: string, values?: unknown[]): Promise<unknown[]>;
  graphql(query: string): Promise<unknown>;
  /** Takes a path below /api/v2. */
  rest(path: string, body?: object, method?: string): Promise<unknown>;
}

export async function fetchJson(
  url: string,
  token: string,
  body?: object,
  method?: string,
): Promise<unknown> {
  const response = await fetch(url, {
    method: method ?? (body ? "POST" : "GET"),
    headers: {
      authorization: `Bearer ${token}`,
      accept: "application/json",
      "content-type": "application/json",
    },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text.slice(0, 500)}`);
  return text ? JSON.parse(text) : null;
}

/** An admin, or a reader of one DAG. Neither owns the database, so row security applies in SQL too. */
export async function openDoors(
  bench: Bench,
  site: Installation,
  origin: string,
  onlyDagId?: string,
): Promise<Doors> {
  const { client } = site;
  const username = `${site.name}_${onlyDagId ? "reader" : "admin"}`;
  const password = randomUUID();
  if (!(await site.count("pg_roles where rolname = $1", [username])))
    await client.query(`create role ${username} login`);
  await client.query(`alter role ${username} password '${password}'`);
  if (!(await site.count("millrace.users where username = $1", [username]))) {
    if (onlyDagId) {
      await client.query("select millrace.create_role($1)", [username]);
      await client.query("select millrace.grant_permission($1, 'read_dags', $2)", [username, onlyDagId]);
    }
    await client.query("select millrace.create_user($1, roles => $2)", [
      username,
      [onlyDagId ? username : "Admin"],
    ]);
    await client.query("select millrace.link_login($1, $1)", [username]);
  }
  const { rows } = await client.query<{ token: string }>(
    "select millrace.create_token($1, username => $2) as token",
    [randomUUID(), username],
  );
  const token = rows[0]?.token ?? "";
  const url = Object.assign(new URL(site.url), { username, password }).href;
  const own = await connect(url, bench.cleanUps);

  return {
    url,
    sql: async (query, values) => (await own.query<object>(query, values)).rows,
    rest: (path, body, method) => fetchJson(`${origin}/api/v2${path}`, token, body, method),
    async graphql(query) {
      const { data, errors } = (await fetchJson(`${origin}/graphql`, token, { query })) as Record<
        string,
        unknown
      >;
      if (errors) throw new Error(JSON.stringify(errors).slice(0, 500));
      return data;
    },
  };
}

/** The length of the first list in an answer, however deep. */
export function rowsIn(answer: unknown): number | undefined {
  if (Array.isArray(answer)) return answer.length;
  if (typeof answer !== "object" || answer === null) return undefined;
  return Object.values(answer)
    .map(rowsIn)
    .find((length) => length !== undefined);
}
