import { Box, Group, Paper, Select } from "@mantine/core";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { StateMark } from "@/ui/state.tsx";
import { Gantt } from "../gantt/gantt.tsx";
import { TaskGraph } from "./lazy.tsx";
import { useT } from "./messages.ts";
import type { Dag } from "./query.ts";

const RecentRuns = graphql(`
  query RecentRuns($dagId: String!, $runId: String!) {
    dagRuns(filter: { dagId: { equalTo: $dagId } }, first: 50) {
      nodes {
        runId
        state
        dagVersion
      }
    }
    dagRun(dagId: $dagId, runId: $runId) {
      runId
      state
      dagVersion
    }
  }
`);

interface Run {
  runId: string;
  state: string;
  dagVersion: number | null;
}

/** No run has an empty id. */
const noRun = "";

interface Props {
  dagId: string;
  /** What to show until the user chooses. */
  initial: string;
  allowsNone?: boolean;
  children: (run: Run | undefined, picker: ReactNode) => ReactNode;
}

function WithRun({ dagId, initial, allowsNone, children }: Props): ReactNode {
  const t = useT();
  const [chosen, choose] = useQueryState("run");
  const runId = chosen ?? initial;
  const query = useQuery(RecentRuns, { dagId, runId });
  return (
    <Loaded query={query}>
      {({ dagRuns, dagRun }) => {
        const all = [...(dagRuns?.nodes ?? []), ...(dagRun ? [dagRun] : [])];
        const runs = new Map(all.map((run) => [run.runId, run]));
        const run = runs.get(runId);
        const markOf = (id: string): ReactNode =>
          runs.has(id) && <StateMark state={runs.get(id)!.state} size={16} />;
        const picker = (
          <Select
            size="xs"
            w={320}
            maw="100%"
            allowDeselect={false}
            aria-label={t("run")}
            leftSection={markOf(runId)}
            data={[...(allowsNone ? [{ value: noRun, label: t("noRun") }] : []), ...runs.keys()]}
            renderOption={({ option }) => (
              <Group gap={6} wrap="nowrap">
                {markOf(option.value)}
                {option.label}
              </Group>
            )}
            value={run?.runId ?? noRun}
            onChange={(id) => void choose(id)}
          />
        );
        return children(run, runs.size > 0 && picker);
      }}
    </Loaded>
  );
}

/** It starts with the latest run, unless the DAG has changed since. */
export function GraphTab({ dag: { dagId, dagVersion, runs } }: { dag: Dag }): ReactNode {
  const [latest] = runs.nodes;
  return (
    <WithRun dagId={dagId} initial={latest?.dagVersion === dagVersion ? latest.runId : noRun} allowsNone>
      {(run, picker) => (
        <TaskGraph
          dagId={dagId}
          dagVersion={run?.dagVersion ?? dagVersion}
          runId={run?.runId}
          tools={picker}
        />
      )}
    </WithRun>
  );
}

export function GanttTab({ dag: { dagId, runs } }: { dag: Dag }): ReactNode {
  const t = useT();
  return (
    <WithRun dagId={dagId} initial={runs.nodes[0]?.runId ?? noRun}>
      {(run, picker) => (
        <>
          {picker && <Box mb="sm">{picker}</Box>}
          {run ? (
            <Gantt key={run.runId} dagId={dagId} runId={run.runId} />
          ) : (
            <Paper withBorder>
              <EmptyState title={t("noRuns")} />
            </Paper>
          )}
        </>
      )}
    </WithRun>
  );
}
