import { useState } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { type Query, useLoad } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import type { runStates } from "@/ui/table/filters.tsx";
import type { PageInfo } from "@/ui/table/pager.tsx";
import { loadStates, type RunStates, statesOf } from "../task-tree/states.ts";

const Runs = graphql(
  pageOf(
    "dagRuns",
    "DagRun",
    "nodes { dagId runId runType state logicalDate endDate duration dagVersion unfinishedTasks }",
  ),
);

type Run = NonNullable<ResultOf<typeof Runs>["dagRuns"]>["nodes"][number];
export type Column = Run & { states: RunStates };

export interface Columns {
  /** Oldest first. */
  columns: Column[];
  pageInfo?: PageInfo;
}

export interface Choice {
  runs: number;
  state: (typeof runStates)[number] | null;
  after: string | null;
  before: string | null;
}

/** By run id, from the longest unread. `run` and `answer` are JSON, to tell whether anything has changed. */
type Known = Map<string, { run: string; answer: string; states: RunStates }>;

const runsPerRequest = 25;
/** Marking a task may leave its run as it was, so unchanged runs are read again in turn, this many tasks at a time. */
const tasksReread = 2000;

function dueAmong(runs: Run[], known: Known): Run[] {
  const byId = new Map(runs.map((run) => [run.runId, run]));
  const due = new Set(
    runs.filter((run) => run.state === "running" || known.get(run.runId)?.run !== JSON.stringify(run)),
  );
  let room = tasksReread;
  for (const [runId, { states }] of known) {
    const run = byId.get(runId);
    if (!run) known.delete(runId);
    else if (room > 0 && !due.has(run)) {
      due.add(run);
      room -= states.size;
    }
  }
  return [...due];
}

async function loadColumns(dagId: string, choice: Choice, known: Known): Promise<Columns> {
  const { runs: size, state, after, before } = choice;
  const { dagRuns } = await request(Runs, {
    filter: { dagId: { equalTo: dagId }, ...(state && { state: { equalTo: state } }) },
    ...(before ? { last: size, before } : { first: size, after }),
  });
  const runs = dagRuns?.nodes ?? [];
  // A copy, since a load for another choice may be under way.
  const own: Known = new Map(known);
  const batches = Map.groupBy(dueAmong(runs, own), (_, position) => Math.floor(position / runsPerRequest));
  const answers = await Promise.all(
    [...batches.values()].map((batch) =>
      loadStates(
        dagId,
        batch.map(({ runId }) => runId),
      ),
    ),
  );
  const rowsByRun = Map.groupBy(answers.flat(), ({ runId }) => runId);
  for (const run of [...batches.values()].flat()) {
    const rows = rowsByRun.get(run.runId) ?? [];
    const answer = JSON.stringify(rows);
    const earlier = own.get(run.runId);
    const states = earlier?.answer === answer ? earlier.states : statesOf(rows);
    own.delete(run.runId);
    own.set(run.runId, { run: JSON.stringify(run), answer, states });
  }
  known.clear();
  for (const [runId, entry] of own) known.set(runId, entry);
  const columns = runs.toReversed().map((run) => ({ ...run, states: own.get(run.runId)!.states }));
  return { columns, pageInfo: dagRuns?.pageInfo };
}

/** Polls the runs, and reads the tasks only of those that may have changed. */
export function useColumns(dagId: string, choice: Choice): Query<Columns> {
  const [known] = useState<Known>(() => new Map());
  return useLoad(["grid", dagId, choice], () => loadColumns(dagId, choice, known));
}
