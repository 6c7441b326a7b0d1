import { Group, Paper, Title } from "@mantine/core";
import { type ReactNode, useId } from "react";

interface Props {
  title: string;
  /** At the other end of the heading's line. */
  aside?: ReactNode;
  children: ReactNode;
}

/** A titled card. It has no padding, so that rows can reach its edges. */
export function Panel({ title, aside, children }: Props): ReactNode {
  const id = useId();
  return (
    <Paper component="section" aria-labelledby={id} withBorder miw={0} style={{ overflow: "clip" }}>
      <Group
        justify="space-between"
        px="md"
        mih={42}
        gap="xs"
        style={{ borderBottom: "1px solid var(--line)" }}
      >
        <Title order={2} id={id}>
          {title}
        </Title>
        {aside}
      </Group>
      {children}
    </Paper>
  );
}
