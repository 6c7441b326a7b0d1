import type pg from "pg";

/** Each breaks one guarantee, in the throw-away database, to show that the checker notices. */
export const sabotages = {
  // A clear no longer revokes the token of the try that is running.
  fencing: { name: "withdraw_instances", sound: "is_revoked = true", broken: "is_revoked = false" },
  // A claim no longer counts the slots that running tasks hold.
  limit: { name: "limit_usage", sound: "token > 0", broken: "token < 0" },
};

export async function sabotage(pool: pg.Pool, guarantee: keyof typeof sabotages): Promise<void> {
  const { name, sound, broken } = sabotages[guarantee];
  const { rows } = await pool.query<{ text: string }>("select pg_get_functiondef($1::regproc) as text", [
    `millrace_engine.${name}`,
  ]);
  const text = rows[0]?.text ?? "";
  if (!text.includes(sound))
    throw new Error(`${name}() no longer has "${sound}". Update ${import.meta.filename}.`);
  await pool.query(`set local search_path = millrace_engine; ${text.replaceAll(sound, broken)}`);
}
