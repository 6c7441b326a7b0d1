import { Paper } from "@mantine/core";
import { ArrowRightLeft, Braces } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useLoad, useQuery } from "@/data/query.ts";
import { allPages, request } from "@/data/request.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { CodeBlock, JsonView } from "@/ui/json-view.tsx";
import type { InstanceIds } from "@/ui/paths.ts";
import { useT } from "./messages.ts";
import type { Try } from "./query.ts";
import classes from "./task.module.css";

const Fields = graphql(`
  query RenderedFields(
    $dagId: String!
    $runId: String!
    $taskId: String!
    $mapIndex: Int!
    $tryNumber: Int!
  ) {
    taskTry(dagId: $dagId, runId: $runId, taskId: $taskId, mapIndex: $mapIndex, tryNumber: $tryNumber) {
      renderedFields
    }
  }
`);

const XcomPage = graphql(`
  query Xcoms($dagId: String!, $runId: String!, $taskId: String!, $mapIndex: Int!, $after: Cursor) {
    taskInstance(dagId: $dagId, runId: $runId, taskId: $taskId, mapIndex: $mapIndex) {
      xcoms(first: 1000, after: $after) {
        nodes {
          key
          value
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

function Values({ entries, empty }: { entries: [string, ReactNode][]; empty: ReactNode }): ReactNode {
  if (entries.length === 0) return empty;
  return (
    <dl className={classes.values}>
      {entries.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function RenderedFields({ ids, attempt }: { ids: InstanceIds; attempt: Try | undefined }): ReactNode {
  const t = useT();
  const query = useQuery(Fields, { ...ids, tryNumber: attempt?.tryNumber ?? 0 });
  return (
    <Paper withBorder>
      <Loaded query={query}>
        {({ taskTry }) => (
          <Values
            entries={Object.entries((taskTry?.renderedFields ?? {}) as Record<string, unknown>).map(
              ([name, value]) => [
                name,
                // A command or a query reads best as it was run.
                typeof value === "string" ? <CodeBlock text={value} /> : <JsonView value={value} />,
              ],
            )}
            empty={
              <EmptyState icon={Braces} title={t("noFields")}>
                {t("noFieldsHint")}
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Paper>
  );
}

/** They can be large, so they refresh only while the task runs. Give it a key that changes with the state. */
export function Xcoms({ ids, state }: { ids: InstanceIds; state: string | null }): ReactNode {
  const t = useT();
  const query = useLoad(
    ["XComs", ids],
    () => allPages(async (after) => (await request(XcomPage, { ...ids, after })).taskInstance?.xcoms ?? null),
    state === "running" ? {} : { refreshMs: false },
  );
  return (
    <Paper withBorder>
      <Loaded query={query}>
        {(xcoms) => (
          <Values
            entries={xcoms.map(({ key, value }) => [key, <JsonView value={value} />])}
            empty={
              <EmptyState icon={ArrowRightLeft} title={t("noXcoms")}>
                {t("noXcomsHint")}
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Paper>
  );
}
