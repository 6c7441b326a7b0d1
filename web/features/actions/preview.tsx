import { Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { StateBadge } from "@/ui/state.tsx";
import { useT } from "./messages.ts";
import { nameOf } from "./operations.ts";

const mostShown = 200;

interface ListProps {
  heading: string;
  rows: { name: string; state: string | null }[];
  /** If there are more than `rows`. */
  total?: number;
}

/** What an action is about to touch, each with the state that it has now. */
export function PreviewList({ heading, rows, total = rows.length }: ListProps): ReactNode {
  const t = useT();
  const shown = rows.slice(0, mostShown);
  return (
    <Stack gap={6}>
      <Text fw={600} role="status">
        {heading}
      </Text>
      {shown.length > 0 && (
        <Stack component="ul" gap={4} m={0} p={0}>
          {shown.map(({ name, state }) => (
            <Group component="li" key={name} justify="space-between" wrap="nowrap">
              <Text style={{ overflowWrap: "anywhere" }}>{name}</Text>
              <StateBadge state={state} />
            </Group>
          ))}
        </Stack>
      )}
      {total > shown.length && <Text c="dimmed">{t("andMore", { count: total - shown.length })}</Text>}
    </Stack>
  );
}

interface TouchedProps {
  instances: { taskId: string | null; mapIndex: number | null; state: string | null }[] | null | undefined;
  total?: number;
}

export function Touched({ instances, total }: TouchedProps): ReactNode {
  const t = useT();
  const rows = (instances ?? []).map((instance) => ({ name: nameOf(instance), state: instance.state }));
  return <PreviewList heading={t("touches", { count: total ?? rows.length })} rows={rows} total={total} />;
}
