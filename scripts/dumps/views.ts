import type pg from "pg";

/** Each view's rows, as JSON. */
export type Views = Record<string, Record<string, unknown>[]>;

/** These describe the server, its processes and the release, not what people stored. */
const LEFT_OUT = ["health", "storage", "workers", "permissions", "my_permissions"];

/** All that the public views show the database's owner. */
export async function readViews(pool: pg.Pool): Promise<Views> {
  const { rows: names } = await pool.query<{ name: string }>(
    "select viewname as name from pg_views where schemaname = 'millrace' and viewname <> all ($1) order by 1",
    [LEFT_OUT],
  );
  const views: Views = {};
  for (const { name } of names) {
    const { rows } = await pool.query<{ row: Views[string][number] }>(
      `select to_json(v) as row from millrace.${name} v`,
    );
    views[name] = rows.map(({ row }) => row);
  }
  return views;
}
