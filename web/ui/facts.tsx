import { Box, Group, type MantineStyleProps, Text } from "@mantine/core";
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
