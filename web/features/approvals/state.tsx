import { Check, Hourglass, type LucideIcon, TimerOff, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Tag } from "../admin/cells.tsx";
import { useT } from "./messages.ts";

const looks: Record<string, [icon: LucideIcon, color: string]> = {
  pending: [Hourglass, "var(--state-deferred)"],
  approved: [Check, "var(--state-success)"],
  rejected: [X, "var(--state-failed)"],
  expired: [TimerOff, "var(--warning)"],
};

export function ApprovalState({ state }: { state: string }): ReactNode {
  const t = useT();
  const [icon, color] = looks[state] ?? [Undo2];
  return (
    <Tag icon={icon} color={color}>
      {t("state", { state })}
    </Tag>
  );
}
