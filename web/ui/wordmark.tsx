import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

/** A mill wheel over its race. app/icon.svg is the same drawing. */
export function Wordmark({ size = 24 }: { size?: number }): ReactNode {
  return (
    <Group gap={size / 3} wrap="nowrap">
      <svg width={size} height={size} viewBox="0 0 32 32" aria-hidden>
        <rect width="32" height="32" rx="8" fill="#0d6a80" />
        <g fill="none" strokeWidth="2" strokeLinecap="round">
          <path
            stroke="#fff"
            d="M16 5v13M7 14h18M9.6 7.6l9.4 9.4M22.4 7.6 13 17M10.6 17.6a6.5 6.5 0 1 1 10.8 0"
          />
          <path stroke="#a9d6e0" d="M5.5 24q2.6-3 5.25 0t5.25 0 5.25 0 5.25 0" />
        </g>
      </svg>
      <Text component="span" fz={size * 0.7} fw={650} lts="-0.02em" c="var(--mantine-color-text)">
        Millrace
      </Text>
    </Group>
  );
}
