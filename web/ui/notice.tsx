import { Group, Paper, Stack, Text } from "@mantine/core";
import { type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  color: string;
  title: string;
  /** The region's name, where the title would not do as one. */
  label?: string;
  children: ReactNode;
}

/** How something stands, above a page's tabs. */
export function Notice({ icon: Icon, color, title, label = title, children }: Props): ReactNode {
  const tint = (share: number): string => `color-mix(in srgb, ${color} ${share}%, var(--surface))`;
  return (
    <Paper
      component="section"
      aria-label={label}
      withBorder
      px="sm"
      py={8}
      mb="sm"
      bg={tint(4)}
      style={{ borderColor: tint(30) }}
    >
      <Group gap="xs" wrap="nowrap" align="start">
        <Icon size={16} color={color} style={{ marginTop: 2 }} />
        <Stack gap={4} flex={1} miw={0} style={{ overflowWrap: "anywhere" }}>
          <Text fw={600}>{title}</Text>
          {children}
        </Stack>
      </Group>
    </Paper>
  );
}

/** What is wrong with a DAG, a run or a task. */
export function Problem({
  children,
  ...names
}: Pick<Props, "title" | "label"> & { children?: ReactNode }): ReactNode {
  return (
    <Notice icon={TriangleAlert} color="var(--state-failed)" {...names}>
      {children && (
        <Text component="div" style={{ whiteSpace: "pre-wrap" }}>
          {children}
        </Text>
      )}
    </Notice>
  );
}
