import { Menu } from "@mantine/core";
import type { ReactNode } from "react";
import type { InstanceIds } from "@/ui/paths.ts";
import { holdActions, holdIcons } from "./marks.ts";
import { useT } from "./messages.ts";
import { type HoldAction, useHoldFinder } from "./query.ts";
import { ReleaseItem } from "./release.tsx";

export function HoldItem(props: { action: HoldAction; isOfAny?: boolean; onClick: () => void }): ReactNode {
  const { action, isOfAny, onClick } = props;
  const t = useT();
  const Icon = holdIcons[action];
  return (
    <Menu.Item leftSection={<Icon size={14} />} onClick={onClick}>
      {t(isOfAny ? "ofAny" : "verb", { action })}
    </Menu.Item>
  );
}

interface Props {
  ids: InstanceIds;
  /** It can then be held only in runs to come. */
  hasEnded: boolean;
  onChoose: (action: HoldAction) => void;
}

/** For a task's menu. It reads the holds only once that is open. */
export function HoldItems({ ids, hasEnded, onChoose }: Props): ReactNode {
  const hold = useHoldFinder(ids.dagId)(ids.runId, ids.taskId);
  return (
    <>
      {holdActions.map((action) => (
        <HoldItem key={action} action={action} onClick={() => onChoose(action)} />
      ))}
      {hold && !hasEnded && (
        <ReleaseItem hold={{ ...hold, runId: ids.runId }} isException={hold.runId === null} />
      )}
    </>
  );
}
