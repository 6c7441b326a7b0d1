import { usePathname } from "next/navigation";

export interface RunIds {
  dagId: string;
  runId: string;
}

export interface InstanceIds extends RunIds {
  taskId: string;
  /** -1 if the task is not mapped. */
  mapIndex: number;
}

const dag = (dagId: string): string => `/dags/${encodeURIComponent(dagId)}`;
const run = ({ dagId, runId }: RunIds): string => `${dag(dagId)}/runs/${encodeURIComponent(runId)}`;

function task(ids: InstanceIds, tryNumber?: number): string {
  const item = ids.mapIndex < 0 ? "" : `/mapped/${ids.mapIndex}`;
  return `${run(ids)}/tasks/${encodeURIComponent(ids.taskId)}${item}${tryNumber ? `?try_number=${tryNumber}` : ""}`;
}

/** The console's addresses, which are Airflow 3's where it has the page. */
export const paths = {
  home: "/",
  dags: "/dags",
  dag,
  trigger: (dagId: string): string => `${dag(dagId)}/trigger`,
  run,
  task,
  runs: "/dag_runs",
  taskInstances: "/task_instances",
  approvals: "/approvals",
  assets: "/assets",
  calendars: "/calendars",
  pools: "/pools",
  variables: "/variables",
  connections: "/connections",
  workers: "/workers",
  users: "/users",
  roles: "/roles",
  tokens: "/tokens",
  auditLog: "/audit_log",
};

function decode(segment = ""): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    // A percent sign that someone typed as it is.
    return segment;
  }
}

export function idsOf(pathname: string): InstanceIds {
  const [, dagId, runId, taskId, mapIndex = -1] =
    /^\/dags\/([^/]+)(?:\/runs\/([^/]+)(?:\/tasks\/([^/]+)(?:\/mapped\/(-?\d+))?)?)?/.exec(pathname) ?? [];
  return { dagId: decode(dagId), runId: decode(runId), taskId: decode(taskId), mapIndex: Number(mapIndex) };
}

/** The ids in the address, with "" for those that it lacks. Next's own params hold only placeholders. */
export function useRouteIds(): InstanceIds {
  return idsOf(usePathname());
}
