import { Group, Text } from "@mantine/core";
import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/ui/notice.tsx";
import type { InstanceIds } from "@/ui/paths.ts";
import { UnpauseButton } from "../actions/paused-notice.tsx";
import { ReleaseButton } from "../holds/release.tsx";
import { useT } from "./messages.ts";
import { type Answer, type Reason, reasonsIn, useReasons } from "./query.ts";
import { Sentence } from "./sentence.tsx";

/** A line for each. What holds up a whole mapped task is said once, and what holds up an item names it. */
export function ReasonLines({
  ids,
  reasons,
  hasRemedies,
}: {
  ids: InstanceIds;
  reasons: Reason[];
  hasRemedies?: boolean;
}): ReactNode {
  const t = useT();
  return [...Map.groupBy(reasons, ({ message }) => message).values()].map(([first, ...same], place) => {
    const { reason, mapIndex, details } = first!;
    const isHold = reason === "held" || reason === "to_be_skipped";
    const isOfItem = mapIndex !== ids.mapIndex && same.length === 0 && !isHold && reason !== "paused";
    return (
      <Group key={place} gap="4px 12px">
        <Text miw={0}>
          {isOfItem && `${t("item", { index: mapIndex })} `}
          <Sentence run={ids} of={first!} />
        </Text>
        {hasRemedies && isHold && (
          <ReleaseButton
            hold={{ ...ids, action: reason === "held" ? "hold" : "skip" }}
            isException={details.is_every_run}
          />
        )}
        {hasRemedies && reason === "paused" && <UnpauseButton dagId={ids.dagId} />}
      </Group>
    );
  });
}

/** For a task's own page, where an approval has a panel to itself. */
export function WhyNotice({ ids }: { ids: InstanceIds }): ReactNode {
  const t = useT();
  const reasons = useReasons(ids).filter(
    ({ reason, mapIndex }) => reason !== "approval" || mapIndex !== ids.mapIndex,
  );
  if (reasons.length === 0) return null;
  return (
    <Notice icon={Hourglass} color="var(--state-deferred)" title={t("why")}>
      <ReasonLines ids={ids} reasons={reasons} hasRemedies />
    </Notice>
  );
}

/** The first reason, for a table's row. */
export function WhyLine({ instance }: { instance: InstanceIds & { whyWaiting?: Answer } }): ReactNode {
  const t = useT();
  const [first, ...others] = reasonsIn(instance.whyWaiting);
  if (!first) return null;
  return (
    <Text size="xs" c="dimmed" maw={560} style={{ overflowWrap: "anywhere" }}>
      <Sentence run={instance} of={first} />
      {others.length > 0 && ` (${t("moreReasons", { count: others.length })})`}
    </Text>
  );
}
