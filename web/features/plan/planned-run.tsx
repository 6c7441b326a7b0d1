import { CalendarClock, CalendarOff, MoveRight } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { Tag } from "../admin/cells.tsx";
import { useT } from "./messages.ts";

export const Planned = graphql(`
  fragment Planned on UpcomingRun {
    dagId
    runId
    state
    logicalDate
    runAt
    originalRunAt
    changedBy
    reason
  }
`);

export type PlannedRun = ResultOf<typeof Planned>;

export function PlanState({ run: { state } }: { run: PlannedRun }): ReactNode {
  const t = useT();
  const [icon, color] =
    state === "skipped"
      ? [CalendarOff, "var(--state-skipped)"]
      : state === "moved"
        ? [MoveRight, "var(--state-running)"]
        : [CalendarClock, undefined];
  return (
    <Tag icon={icon} color={color}>
      {t("stateName", { state })}
    </Tag>
  );
}
