import { ActionIcon, Button, Group, Paper, Select, TextInput } from "@mantine/core";
import { ChevronLeft, ChevronRight, Search } from "lucide-react";
import {
  parseAsNumberLiteral,
  parseAsString,
  parseAsStringLiteral,
  useQueryState,
  useQueryStates,
} from "nuqs";
import { type ReactNode, useDeferredValue, useMemo } from "react";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { runStates, StateSelect } from "@/ui/table/filters.tsx";
import { useHoldFinder } from "../holds/query.ts";
import { useT as useTreeT } from "../task-tree/messages.ts";
import { FoldButton, type OpenGroups, useOpenGroups } from "../task-tree/open-groups.tsx";
import { type Structure, useStructure, type VersionIds } from "../task-tree/structure.ts";
import { type Item, taskItem, treeOf, unfold } from "../task-tree/tree.ts";
import { WhyOnPointing } from "../waiting/why-card.tsx";
import { Legend } from "./cell.tsx";
import { Grid } from "./grid.tsx";
import { useT } from "./messages.ts";
import { type Choice, type Column, type Columns, useColumns } from "./query.ts";

const sizes = [25, 50, 100] as const;
const parameters = {
  runs: parseAsNumberLiteral(sizes).withDefault(50),
  state: parseAsStringLiteral(runStates),
  after: parseAsString,
  before: parseAsString,
};
const latest = { after: null, before: null };

export function GridTab({ dagId, dagVersion }: VersionIds): ReactNode {
  const [choice] = useQueryStates(parameters);
  const structure = useStructure({ dagId, dagVersion });
  const runs = useColumns(dagId, choice);
  return (
    <Paper withBorder style={{ overflow: "clip" }}>
      <Loaded query={structure}>
        {(version) => (
          <Loaded query={runs}>
            {(data) => (
              <Contents {...data} dagId={dagId} structure={version} dagVersion={dagVersion} choice={choice} />
            )}
          </Loaded>
        )}
      </Loaded>
    </Paper>
  );
}

/** The current version's tasks, and then those that only runs of other versions have. */
function useRows(structure: Structure, open: OpenGroups, others: Column[], search: string): Item[] {
  const removedIds = useMemo(() => {
    const current = new Set(structure.tasks.map(({ taskId }) => taskId));
    const versions = new Map(others.map((run) => [`${run.dagVersion} ${run.states.size}`, run.states]));
    const ids = new Set([...versions.values()].flatMap((states) => [...states.keys()]));
    return JSON.stringify([...ids].filter((id) => !current.has(id)).sort());
  }, [structure, others]);
  const tree = useMemo(
    () => [...treeOf(structure), ...(JSON.parse(removedIds) as string[]).map(taskItem)],
    [structure, removedIds],
  );
  return useMemo(() => {
    if (!search) return unfold(tree, open.isOpen);
    const matches = ({ taskIds }: Item): boolean => taskIds.some((id) => id.toLowerCase().includes(search));
    return unfold(tree, () => true).filter(matches);
  }, [tree, open, search]);
}

interface Props extends Columns {
  dagId: string;
  structure: Structure;
  dagVersion: number;
  choice: Choice;
}

function Contents({ dagId, structure, dagVersion, columns, pageInfo, choice }: Props): ReactNode {
  const t = useT();
  const treeT = useTreeT();
  const [, choose] = useQueryStates(parameters);
  const [search, setSearch] = useQueryState("search", parseAsString.withDefault(""));
  const open = useOpenGroups(structure);
  const others = useMemo(() => columns.filter((run) => run.dagVersion !== dagVersion), [columns, dagVersion]);
  const wanted = useDeferredValue(search.trim().toLowerCase());
  const rows = useRows(structure, open, others, wanted);
  const findHold = useHoldFinder(dagId);
  const isPaged = Boolean(choice.after ?? choice.before);
  const hasOlder = Boolean(choice.before) || pageInfo?.hasNextPage;
  const hasNewer = Boolean(choice.after) || pageInfo?.hasPreviousPage;
  return (
    <>
      <Group gap="xs" p={8} style={{ borderBottom: "1px solid var(--line)" }}>
        <TextInput
          size="xs"
          type="search"
          flex="1 1 140px"
          maw={{ sm: 240 }}
          aria-label={treeT("searchTasks")}
          placeholder={treeT("searchTasks")}
          leftSection={<Search size={13} />}
          value={search}
          onChange={(event) => void setSearch(event.currentTarget.value)}
        />
        <StateSelect
          size="xs"
          states={runStates}
          value={choice.state}
          onChange={(state) => void choose({ ...latest, state })}
        />
        <FoldButton structure={structure} open={open} />
        <Group gap="xs" ml="auto">
          {isPaged && (
            <Button size="xs" variant="default" onClick={() => void choose(latest)}>
              {t("latest")}
            </Button>
          )}
          <Select
            size="xs"
            w={104}
            allowDeselect={false}
            aria-label={t("howMany")}
            data={sizes.map((count) => ({ value: count, label: t("runs", { count }) }))}
            value={choice.runs}
            onChange={(runs) => void choose({ runs: sizes.find((size) => size === runs) })}
          />
          <ActionIcon.Group>
            <ActionIcon
              variant="default"
              size={30}
              aria-label={t("older")}
              disabled={!hasOlder}
              onClick={() => void choose({ ...latest, after: pageInfo?.endCursor }, { history: "push" })}
            >
              <ChevronLeft size={14} />
            </ActionIcon>
            <ActionIcon
              variant="default"
              size={30}
              aria-label={t("newer")}
              disabled={!hasNewer}
              onClick={() => void choose({ ...latest, before: pageInfo?.startCursor }, { history: "push" })}
            >
              <ChevronRight size={14} />
            </ActionIcon>
          </ActionIcon.Group>
        </Group>
      </Group>
      {rows.length === 0 ? (
        <EmptyState title={treeT(wanted ? "noMatch" : "noTasks")} />
      ) : (
        <WhyOnPointing side="left">
          <Grid rows={rows} columns={columns} open={open} isUnfolded={Boolean(wanted)} findHold={findHold} />
        </WhyOnPointing>
      )}
      {columns.length === 0 ? (
        <EmptyState title={t(choice.state || isPaged ? "noMatchingRuns" : "noRuns")} />
      ) : (
        <Legend />
      )}
    </>
  );
}
