import { ActionIcon, Badge, Group, Text } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** A row's name, with badges beside it and a quieter line below. */
export function Name(props: { name: ReactNode; detail?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <>
      <Group gap="2px 6px">
        <Text fw={550} miw={0} style={{ overflowWrap: "anywhere" }}>
          {props.name}
        </Text>
        {props.children}
      </Group>
      <Text size="xs" c="dimmed" lineClamp={2} style={{ overflowWrap: "anywhere" }}>
        {props.detail}
      </Text>
    </>
  );
}

/** The start of a text that may be very long. */
export function Snippet({ text }: { text: string | null | undefined }): ReactNode {
  return (
    <Text size="xs" ff="monospace" maw={460} lineClamp={2} style={{ overflowWrap: "anywhere" }}>
      {text?.slice(0, 400) || "–"}
    </Text>
  );
}

export function Tag(props: { icon?: LucideIcon; color?: string; children: ReactNode }): ReactNode {
  const { icon: Icon, color = "dimmed", children } = props;
  return (
    <Badge
      size="sm"
      c={color}
      leftSection={Icon && <Icon size={11} />}
      styles={{ label: { overflow: "visible" } }}
    >
      {children}
    </Badge>
  );
}

export function RowButton(props: { label: string; icon: LucideIcon; onClick: () => void }): ReactNode {
  const { label, icon: Icon, onClick } = props;
  return (
    <ActionIcon c="dimmed" aria-label={label} title={label} onClick={onClick}>
      <Icon size={15} />
    </ActionIcon>
  );
}
