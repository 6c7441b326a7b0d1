import { Group, Progress, Text } from "@mantine/core";
import { Ban, Check, CirclePause, Ellipsis, LoaderCircle, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { type State, stateColor } from "@/ui/state.tsx";
import type { Backfill } from "./backfills-tab.tsx";
import { useT } from "./messages.ts";

const looks: Record<string, [LucideIcon, State]> = {
  planning: [Ellipsis, "queued"],
  running: [LoaderCircle, "running"],
  paused: [CirclePause, "up_for_retry"],
  completed: [Check, "success"],
  cancelled: [Ban, "none"],
};

export function BackfillState({ backfill: { state } }: { backfill: Backfill }): ReactNode {
  const t = useT();
  const [Icon, colour] = looks[state] ?? [X, "failed"];
  return (
    <Group gap={6} wrap="nowrap" c={stateColor(colour)} fw={550} className="figures">
      <Icon size={14} strokeWidth={2.5} />
      {t("stateName", { state })}
    </Group>
  );
}

export function BackfillProgress({ backfill }: { backfill: Backfill }): ReactNode {
  const t = useT();
  const { total, succeeded, failed, kept, running } = backfill;
  const parts = [
    ["none", kept],
    ["success", succeeded],
    ["failed", failed],
    ["running", running],
  ] as const;
  const words = [
    t("done", { done: succeeded + failed + kept, total }),
    ...(["failed", "running", "kept"] as const)
      .filter((name) => backfill[name] > 0)
      .map((name) => t(name, { count: backfill[name] })),
  ];
  return (
    <>
      <Progress.Root size="sm" miw={80} maw={320} aria-hidden>
        {parts.map(([state, amount]) => (
          <Progress.Section key={state} value={total && (100 * amount) / total} color={stateColor(state)} />
        ))}
      </Progress.Root>
      <Text size="xs" c="dimmed">
        {words.join(" · ")}
      </Text>
    </>
  );
}
