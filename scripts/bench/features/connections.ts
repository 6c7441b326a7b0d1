import { writeFile } from "node:fs/promises";
import path from "node:path";
import type { Installation } from "../rig/installation.ts";
import { type Feature, type Input, PAGE } from "./feature.ts";

const fields = { conn_type: "postgres", host: "db.example.com", login: "etl" };
const password = "a password to encrypt";

const fileOf = ({ dagId }: Input): string => `${dagId}-connections.json`;
/** As many as one REST request takes. */
const importedIds = ({ entries }: Input): string[] =>
  Array.from({ length: Math.min(entries, 1000) }, (_, index) => `imported_${index}`);

/** SQL has no key, so these have no password. */
const setInSql = (id: string): string =>
  `set_connection(${id}, '${fields.conn_type}', host => '${fields.host}', login => '${fields.login}')`;

export async function storeConnections(site: Installation, input: Input): Promise<void> {
  await site.client.query(`select ${setInSql("'stored_' || n")} from generate_series(1, ${input.entries}) n`);
  const entries = importedIds(input).map((id) => [id, { ...fields, password }]);
  await writeFile(path.join(site.place.cwd, fileOf(input)), JSON.stringify(Object.fromEntries(entries)));
}

export function connectionFeatures(input: Input): Feature[] {
  const { conn_type, host, login } = fields;
  const ids = importedIds(input);
  const imported = "connections where conn_id like 'imported%'";
  const entities = ids.map((connection_id) => ({ connection_id, ...fields, password }));
  return [
    {
      name: "list connections",
      sql: "select * from connections",
      cli: ["connections", "list", "-o", "json"],
      graphql: `{ connections(first: ${PAGE}) { nodes { connId connType host } } }`,
      rest: [`/connections?limit=${PAGE}`],
      expect: { rows: Math.min(input.entries, PAGE) },
    },
    {
      name: "add a connection",
      sql: `select ${setInSql("'shop'")}`,
      cli: ["connections", "add", "shop", "--conn-json", JSON.stringify({ ...fields, password })],
      graphql: `mutation { setConnection(connId: "shop", connType: "${conn_type}", host: "${host}", login: "${login}", password: "${password}") { connId } }`,
      rest: ["/connections", { connection_id: "shop", ...fields, password }],
      undo: "select delete_connection('shop')",
      expect: { rows: 1, of: "connections where conn_id = 'shop'" },
    },
    {
      name: "import connections",
      sql: `select ${setInSql("id")} from unnest('{${ids.join()}}'::text[]) id`,
      cli: ["connections", "import", fileOf(input)],
      rest: ["/connections", { actions: [{ action: "create", entities }] }, "PATCH"],
      undo: `select delete_connection(conn_id) from ${imported}`,
      expect: { rows: ids.length, of: imported },
    },
  ];
}
