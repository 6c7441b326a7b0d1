import { graphql, type ResultOf } from "@/data/graphql.ts";
import { type Query, useLoad } from "@/data/query.ts";
import { allPages, request } from "@/data/request.ts";

const Tasks = graphql(`
  query VersionTasks($dagId: String!, $dagVersion: Int!, $after: Cursor) {
    dagVersion(dagId: $dagId, dagVersion: $dagVersion) {
      taskGroups
      tasks(first: 1000, after: $after) {
        nodes {
          taskId
          groupId
          operator
          triggerRule
          isMapped
          isSetup
          isTeardown
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

const Edges = graphql(`
  query Edges($dagId: String!, $dagVersion: Int!) {
    taskEdgeList(dagId: $dagId, dagVersion: $dagVersion)
  }
`);

export type Dependency = [upstream: string, downstream: string, label: string | null];
export type Task = NonNullable<ResultOf<typeof Tasks>["dagVersion"]>["tasks"]["nodes"][number];

export interface TaskGroup {
  groupId: string;
  parentId: string | null;
  isMapped: boolean;
  tooltip: string | null;
}

export interface Structure {
  tasks: Task[];
  groups: TaskGroup[];
  dependencies: Dependency[];
}

export interface VersionIds {
  dagId: string;
  dagVersion: number;
}

export async function loadStructure({ dagId, dagVersion }: VersionIds): Promise<Structure> {
  let groups: TaskGroup[] = [];
  const listing = allPages(async (after) => {
    const { dagVersion: version } = await request(Tasks, { dagId, dagVersion, after });
    groups = (version?.taskGroups ?? []) as TaskGroup[];
    return version?.tasks ?? null;
  });
  const [tasks, { taskEdgeList }] = await Promise.all([listing, request(Edges, { dagId, dagVersion })]);
  return { tasks, groups, dependencies: taskEdgeList as Dependency[] };
}

/** A version never changes, so it isn't polled. */
export function useStructure({ dagId, dagVersion }: VersionIds): Query<Structure> {
  const load = (): Promise<Structure> => loadStructure({ dagId, dagVersion });
  return useLoad(["structure", dagId, dagVersion], load, { refreshMs: false });
}
