import { ActionIcon, Menu } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { stateColor, stateIcons } from "@/ui/state.tsx";
import { useT } from "./messages.ts";
import type { MarkState } from "./operations.ts";

interface Props {
  name: string;
  isCompact?: boolean;
  children: ReactNode;
}

export function ActionMenu({ name, isCompact, children }: Props): ReactNode {
  const t = useT();
  return (
    <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <ActionIcon
          aria-label={t("more", { name })}
          variant={isCompact ? "subtle" : "default"}
          size={isCompact ? "md" : "input-sm"}
        >
          <Ellipsis size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}

export function MarkItem({ state, onClick }: { state: MarkState; onClick: () => void }): ReactNode {
  const t = useT();
  const Icon = stateIcons[state];
  return (
    <Menu.Item leftSection={<Icon size={14} color={stateColor(state)} />} onClick={onClick}>
      {t("markAs", { state })}
    </Menu.Item>
  );
}
