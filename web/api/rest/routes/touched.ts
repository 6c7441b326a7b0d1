import { sql } from "kysely";
import type { Db } from "../../../../db/client/connect.ts";
import { matching } from "../layer/paths.ts";
import { list } from "../layer/lists.ts";
import { instances } from "../resources/runs.ts";

export interface Touched {
  run_id: string | null;
  task_id: string | null;
  map_index: number | null;
}

/** The task instances that a clear or a mark named, as they are now. A cleared mapped task may be one row again. */
export function listTouched(db: Db, dag_id: string, touched: Touched[]): Promise<string> {
  const names = touched.flatMap(({ run_id, task_id, map_index }) =>
    [map_index, -1].map((index) => `${index} ${task_id} ${run_id}`),
  );
  return list(db, instances, [
    ...matching({ dag_id }),
    sql`x.run_id = any (${[...new Set(touched.map(({ run_id }) => run_id))]})`,
    // As a test of its own, this is one hash table, where a join could be planned as a loop in a loop.
    sql`(concat_ws(' ', x.map_index, x.task_id, x.run_id) in (select unnest(${names}::text[]))) is true`,
  ]);
}
