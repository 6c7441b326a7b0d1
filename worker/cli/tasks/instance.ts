import type { Session } from "../database/session.ts";

export interface InstanceName {
  dagId: string;
  runId: string;
  taskId: string;
  mapIndex: number;
}

export interface Instance {
  state: string | null;
  try_number: number;
}

const OF_TASK = "from millrace.task_instances where dag_id = $1 and run_id = $2 and task_id = $3";

/** An item of a mapped task that is yet to be expanded counts as waiting. */
export async function findInstance(
  session: Session,
  { dagId, runId, taskId, mapIndex }: InstanceName,
): Promise<Instance> {
  const task = [dagId, runId, taskId];
  const [instance] = await session.rows<Instance>(
    `select state, try_number ${OF_TASK} and map_index in ($4, -1) and (map_index = $4 or state is null)`,
    ...task,
    mapIndex,
  );
  if (instance) return instance;
  const [last] = await session.column<number | null>(`select max(map_index) ${OF_TASK}`, ...task);
  if (last == null)
    throw new Error(`The run '${runId}' has no task '${taskId}'. See \`millrace tasks list\`.`);
  if (last < 0) throw new Error(`The task '${taskId}' has no items in this run. Leave out --map-index.`);
  throw new Error(`The task '${taskId}' is mapped. Give a --map-index from 0 to ${last}.`);
}
