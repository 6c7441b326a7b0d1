import { Autocomplete, Checkbox, Group, NativeSelect, Paper, SimpleGrid, Text } from "@mantine/core";
import { X } from "lucide-react";
import type { Permission } from "@/data/session.ts";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { allPages, request } from "@/data/request.ts";
import { RowButton } from "../admin/cells.tsx";
import { useT } from "./messages.ts";
import { perDag, type Rule } from "./rules.ts";

const Targets = graphql(`
  query Targets($after: Cursor) {
    dags(first: 1000, after: $after) {
      nodes {
        dagId
        tags
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

async function loadTargets(): Promise<{ dag: string[]; tag: string[] }> {
  const dags = await allPages(async (after) => (await request(Targets, { after })).dags);
  const tags = new Set(dags.flatMap((dag) => dag.tags).filter((tag) => tag !== null));
  return { dag: dags.map((dag) => dag.dagId), tag: [...tags].sort() };
}

interface BoxesProps {
  offered: readonly Permission[];
  held: string[];
  onChange: (held: string[]) => void;
}

export function PermissionBoxes({ offered, held, onChange }: BoxesProps): ReactNode {
  const t = useT();
  return (
    <Checkbox.Group value={held} onChange={onChange}>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" verticalSpacing={8}>
        {offered.map((permission) => (
          <Checkbox key={permission} value={permission} label={t(permission)} title={permission} />
        ))}
      </SimpleGrid>
    </Checkbox.Group>
  );
}

interface Props {
  rule: Rule;
  onChange: (rule: Rule) => void;
  onRemove: () => void;
}

export function RuleEditor({ rule, onChange, onRemove }: Props): ReactNode {
  const t = useT();
  const { scope, name, permissions } = rule;
  const { data } = useLoad(["grant targets"], loadTargets, { refreshMs: false });
  const known = scope === "all" ? undefined : data?.[scope];
  const label = t(scope === "dag" ? "dagId" : "tagName");
  return (
    <Paper withBorder p="sm">
      <Group gap="xs" mb="sm" wrap="nowrap">
        <NativeSelect
          aria-label={t("scope")}
          mr="auto"
          data={(["dag", "tag", "all"] as const).map((value) => ({ value, label: t(value) }))}
          value={scope}
          onChange={(event) =>
            onChange({ ...rule, scope: event.currentTarget.value as Rule["scope"], name: "" })
          }
        />
        {scope !== "all" && (
          <Autocomplete
            aria-label={label}
            placeholder={label}
            required={permissions.length > 0}
            flex={1}
            limit={50}
            data={known}
            value={name}
            onChange={(next) => onChange({ ...rule, name: next })}
          />
        )}
        <RowButton label={t("removeRule")} icon={X} onClick={onRemove} />
      </Group>
      <PermissionBoxes
        offered={perDag}
        held={permissions}
        onChange={(held) => onChange({ ...rule, permissions: held })}
      />
      {name && known?.includes(name.trim()) === false && (
        <Text size="xs" c="var(--warning)" mt="xs">
          {t("unknown")}
        </Text>
      )}
    </Paper>
  );
}
