import { Group, Select, Text, TextInput } from "@mantine/core";
import { DateTime } from "luxon";
import { parseAsString } from "nuqs";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { usePreferences } from "@/ui/preferences.tsx";
import { useTyped } from "@/ui/table/search.ts";
import { useT } from "./messages.ts";

const DagIds = graphql(`
  query DagIds($search: String) {
    dags(first: 50, filter: { dagId: { includesInsensitive: $search } }) {
      nodes {
        dagId
      }
    }
  }
`);

/** The filters that runs and task instances share, and that indexes serve. */
export const historyFilters = { dag_id: parseAsString, from: parseAsString, to: parseAsString };
type Values = Record<keyof typeof historyFilters, string | null>;

interface Condition {
  dagId?: { equalTo: string };
  logicalDate?: { greaterThanOrEqualTo?: string; lessThan?: string };
}

/** Both days are included, as they fall in the chosen zone. */
export function useHistoryCondition({ dag_id: dagId, from, to }: Values): Condition {
  const { zone } = usePreferences();
  // A day that can't be read goes to the server as it is, to be refused: dropping it would widen a bulk action.
  const startOf = (day: string | null, days: number): string | undefined =>
    day ? (DateTime.fromISO(day, { zone }).plus({ days }).startOf("day").toISO() ?? day) : undefined;
  return {
    ...(dagId && { dagId: { equalTo: dagId } }),
    ...((from || to) && {
      logicalDate: { greaterThanOrEqualTo: startOf(from, 0), lessThan: startOf(to, 1) },
    }),
  };
}

interface Props {
  filters: Values;
  setFilters: (changes: Partial<Values>) => void;
  isOfOneDag?: boolean;
}

export function HistoryFilters({ filters, setFilters, isOfOneDag }: Props): ReactNode {
  const t = useT();
  const [typed, setTyped] = useState("");
  const [isWanted, setWanted] = useState(false);
  const search = useTyped(typed === filters.dag_id ? "" : typed);
  const { data } = useQuery(DagIds, { search: search || null }, { enabled: isWanted, refreshMs: false });
  const found = data?.dags?.nodes.map(({ dagId }) => dagId) ?? [];
  const day = (bound: "from" | "to"): ReactNode => (
    <TextInput
      type="date"
      flex={1}
      miw={0}
      aria-label={t(bound)}
      title={t(bound)}
      value={filters[bound] ?? ""}
      onChange={(event) => setFilters({ [bound]: event.currentTarget.value || null })}
    />
  );
  return (
    <>
      {!isOfOneDag && (
        <Select
          flex="1 1 140px"
          maw={{ sm: 200 }}
          searchable
          clearable
          aria-label={t("dag")}
          placeholder={t("anyDag")}
          data={[...new Set([...found, ...(filters.dag_id ? [filters.dag_id] : [])])]}
          value={filters.dag_id}
          onDropdownOpen={() => setWanted(true)}
          onSearchChange={setTyped}
          onChange={(dagId) => setFilters({ dag_id: dagId })}
        />
      )}
      <Group gap={6} wrap="nowrap" flex="1 1 350px" maw={{ sm: 370 }}>
        <Text size="xs" c="dimmed" flex="none">
          {t("logicalDate")}
        </Text>
        {day("from")}
        <Text c="dimmed">–</Text>
        {day("to")}
      </Group>
    </>
  );
}
