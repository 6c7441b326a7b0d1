import type { Server } from "./server.ts";

export interface Statement {
  totalMs: number;
  calls: number;
  /** Shared buffers read or hit. Unlike time, other load doesn't change it. */
  blocks: number;
  /** It ran inside a function, so its time is also in its caller's. */
  isNested: boolean;
  text: string;
}

/** Leaves what has run so far, such as a scenario's set-up, out of its profile. */
export async function resetProfile(server: Server): Promise<void> {
  if (server.profiled) await server.client.query("select pg_stat_statements_reset()");
}

export async function dearestStatements(server: Server): Promise<Statement[] | undefined> {
  if (!server.profiled) return undefined;
  const { rows } = await server.client.query<Statement>(
    `select sum(total_exec_time) as "totalMs", sum(calls)::float8 as calls, not toplevel as "isNested",
       sum(shared_blks_hit + shared_blks_read)::float8 as blocks, regexp_replace(query, '\\s+', ' ', 'g') as text
     from pg_stat_statements where dbid = any ($1)
     group by query, toplevel order by 1 desc limit 30`,
    [[...server.profiled]],
  );
  return rows;
}
