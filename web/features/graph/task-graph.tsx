import { Paper } from "@mantine/core";
import { ArrowDownRight, ArrowUpRight } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useLoad } from "@/data/query.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { Graph, type GraphNode } from "@/ui/graph/graph.tsx";
import { holdIcons, holdMarkOf } from "../holds/marks.ts";
import { useT as useHoldT } from "../holds/messages.ts";
import { useHoldFinder } from "../holds/query.ts";
import { useTallyInWords, useT as useTreeT } from "../task-tree/messages.ts";
import { FoldButton, useOpenGroups } from "../task-tree/open-groups.tsx";
import { loadStates, pathOf, sizeOf, statesOf, tallyOf, type TasksInState } from "../task-tree/states.ts";
import { type Structure, useStructure, type VersionIds } from "../task-tree/structure.ts";
import { treeOf, unfold } from "../task-tree/tree.ts";
import { WhyOnPointing } from "../waiting/why-card.tsx";
import { foldEdges } from "./fold.ts";
import { useT } from "./messages.ts";

interface Props extends VersionIds {
  /** Whose states to show. */
  runId?: string;
  tools?: ReactNode;
}

export function TaskGraph(props: Props): ReactNode {
  const { dagId, dagVersion, runId } = props;
  const version = useStructure({ dagId, dagVersion });
  const states = useLoad(["states", dagId, runId], async () => (runId ? loadStates(dagId, [runId]) : []));
  return (
    <Loaded query={version}>
      {(data) => (
        <Loaded query={states}>
          {(rows) => <Drawing {...props} version={data} rows={states.isOutdated ? undefined : rows} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function Drawing(props: Props & { version: Structure; rows?: TasksInState[] }): ReactNode {
  const { dagId, runId, tools, version, rows } = props;
  const t = useT();
  const treeT = useTreeT();
  const inWords = useTallyInWords();
  const holdT = useHoldT();
  const findHold = useHoldFinder(dagId);
  const open = useOpenGroups(version);
  const tree = useMemo(() => treeOf(version), [version]);
  const edges = useMemo(() => foldEdges(tree, open.isOpen, version.dependencies), [tree, open, version]);
  const nodes = useMemo(() => {
    const states = statesOf(rows ?? []);
    return unfold(tree, open.isOpen).map((item): GraphNode => {
      const { task, group } = item;
      const tally = tallyOf(item, states);
      const isMapped = (task ?? group)?.isMapped;
      const hold = holdMarkOf(item, findHold, runId ? { runId, states } : undefined);
      const detail = [
        hold && holdT("mark", { action: hold }),
        group && treeT("tasks", { count: item.taskIds.length }),
        isMapped && (task && tally?.counts ? treeT("items", { count: sizeOf(tally) }) : treeT("mapped")),
        task?.isSetup && treeT("setup"),
        task?.isTeardown && treeT("teardown"),
        task?.operator !== "task" && task?.operator,
        task?.triggerRule !== "all_success" && !task?.isTeardown && task?.triggerRule,
      ]
        .filter(Boolean)
        .join(" · ");
      return {
        id: item.key,
        label: item.name,
        detail,
        title: [item.id, group?.tooltip, detail, tally && inWords(tally)].filter(Boolean).join("\n"),
        isFlagged: Boolean(hold),
        icon: hold
          ? holdIcons[hold]
          : task?.isSetup
            ? ArrowUpRight
            : task?.isTeardown
              ? ArrowDownRight
              : undefined,
        state: tally?.state,
        href: runId && tally ? pathOf({ dagId, runId }, item, tally) : undefined,
        parentId: item.parent?.key,
        isGroup: Boolean(group),
        isStacked: isMapped,
      };
    });
  }, [tree, open, rows, dagId, runId, treeT, inWords, holdT, findHold]);

  if (nodes.length === 0) {
    return (
      <Paper withBorder>
        <EmptyState title={treeT("noTasks")} action={tools} />
      </Paper>
    );
  }
  const inState = (wanted: string): GraphNode | undefined => nodes.find(({ state }) => state === wanted);
  return (
    <WhyOnPointing side="top">
      <Graph
        label={t("graph")}
        nodes={nodes}
        edges={edges}
        startAt={(inState("failed") ?? inState("running"))?.id}
        onToggle={(key) => open.toggle(key.slice(key.indexOf(":") + 1))}
        tools={
          <>
            {tools}
            <FoldButton structure={version} open={open} />
          </>
        }
      />
    </WhyOnPointing>
  );
}
