import { Box, Group, type MantineStyleProps, Paper, Text } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

/** A name and a value. One without a value is left out. */
export type Fact = [name: string, value: ReactNode];

export function Facts({ facts, ...spacing }: { facts: Fact[] } & MantineStyleProps): ReactNode {
  return (
    <Group component="dl" gap="8px 28px" align="start" m={0} {...spacing}>
      {facts
        .filter(([, value]) => Boolean(value) || value === 0)
        .map(([name, value]) => (
          <Box key={name} miw={0}>
            <Text component="dt" size="xs" c="dimmed">
              {name}
            </Text>
            <Text component="dd" style={{ overflowWrap: "anywhere" }}>
              {value}
            </Text>
          </Box>
        ))}
    </Group>
  );
}

/** What is wrong with a DAG or a run, above its tabs. */
export function Problem({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  const tint = (share: number): string => `color-mix(in srgb, var(--state-failed) ${share}%, var(--surface))`;
  return (
    <Paper withBorder px="sm" py={8} mb="sm" bg={tint(5)} style={{ borderColor: tint(35) }}>
      <Group gap="xs" wrap="nowrap" align="start">
        <TriangleAlert size={16} color="var(--state-failed)" style={{ marginTop: 2 }} />
        <Text component="div" flex={1} miw={0} style={{ overflowWrap: "anywhere", whiteSpace: "pre-wrap" }}>
          <Text fw={600}>{title}</Text>
          {children}
        </Text>
      </Group>
    </Paper>
  );
}
