import { Group, Progress, Text } from "@mantine/core";
import type { ReactNode } from "react";

/** Slots in use, as a bar and in figures. A null total is unlimited. */
export function Usage({ used, total }: { used: number; total: number | null }): ReactNode {
  const isFull = total !== null && used >= total;
  return (
    <Group gap="xs" wrap="nowrap">
      <Progress.Root aria-hidden size={6} w={{ base: 40, sm: 140 }} flex="none">
        <Progress.Section
          withAria={false}
          value={isFull ? 100 : total ? (100 * used) / total : 0}
          color={isFull ? "var(--warning)" : "var(--state-running)"}
        />
      </Progress.Root>
      <Text className="figures">
        {used} / {total ?? "∞"}
      </Text>
    </Group>
  );
}
