/**
 * Row security can only drop rows once they are read. Naming a caller's few DAGs lets an index pass over the others'.
 * This gives one row, whose `ids` is null for a caller who sees every DAG.
 */
export const visibleDagsQuery = `
  select case when every(dag_id is not null) is not false then coalesce(array_agg(dag_id), '{}') end as ids
  from millrace.my_permissions where permission = 'read_dags'`;

export interface VisibleDags {
  ids: string[] | null;
}
