import { Paper, Stack } from "@mantine/core";
import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { allPages, request } from "@/data/request.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { Panel } from "@/ui/panel.tsx";
import type { VersionIds } from "../task-tree/structure.ts";
import { Docs, type DocTexts } from "./docs.tsx";
import { useT } from "./messages.ts";

const DagDocs = graphql(`
  query DagDocs($dagId: String!, $after: Cursor) {
    dag(dagId: $dagId) {
      docs
      tasks(filter: { docs: { notEqualTo: {} } }, first: 1000, after: $after) {
        nodes {
          taskId
          docs
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

/** The DAG's own come first, and have no task id. */
async function loadDocs(dagId: string): Promise<{ taskId?: string; docs: unknown }[]> {
  let own = {};
  const tasks = await allPages(async (after) => {
    const { dag } = await request(DagDocs, { dagId, after });
    own = dag?.docs ?? {};
    return dag?.tasks ?? null;
  });
  return Object.keys(own).length > 0 ? [{ docs: own }, ...tasks] : tasks;
}

export function DocsTab({ dagId, dagVersion }: VersionIds): ReactNode {
  const t = useT();
  const query = useLoad(["docs", dagId, dagVersion], () => loadDocs(dagId), { refreshMs: false });
  return (
    <Loaded query={query}>
      {(sections) => (
        <Stack>
          {sections.map(({ taskId, docs }) => (
            <Panel key={taskId ?? ""} title={taskId ? t("task", { taskId }) : dagId}>
              <Docs docs={docs as DocTexts} />
            </Panel>
          ))}
          {sections.length === 0 && (
            <Paper withBorder>
              <EmptyState icon={BookOpen} title={t("empty")}>
                {t("emptyHint")}
              </EmptyState>
            </Paper>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
