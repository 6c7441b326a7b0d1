import { Text } from "@mantine/core";
import { AlarmClock } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/ui/notice.tsx";
import { RelativeTime, Time, useNow } from "@/ui/time.tsx";
import { useT } from "./messages.ts";

/** A quiet line for a running run. One without history has no expected end. */
export function ExpectedEnd({ value }: { value: string | null }): ReactNode {
  const t = useT();
  const now = useNow(5000);
  if (!value) return null;
  const isOverdue = Date.parse(value) < now - 60_000;
  return (
    <Text size="xs" c={isOverdue ? "var(--warning)" : "dimmed"}>
      {t.rich(isOverdue ? "overdue" : "expected", { time: () => <RelativeTime value={value} /> })}
    </Text>
  );
}

export function LateNotice({
  alarms,
}: {
  alarms: { kind: string; deadline: string; isOpen: boolean }[];
}): ReactNode {
  const t = useT();
  if (alarms.length === 0) return null;
  const isOpen = alarms.some((alarm) => alarm.isOpen);
  return (
    <Notice
      icon={AlarmClock}
      color={isOpen ? "var(--warning)" : "var(--state-none)"}
      title={t("late", { isOpen: String(isOpen) })}
    >
      {alarms.map(({ kind, deadline }) => (
        <Text key={kind}>{t.rich("alarm", { kind, time: () => <Time value={deadline} /> })}</Text>
      ))}
    </Notice>
  );
}
