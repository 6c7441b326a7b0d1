import { Button, Menu } from "@mantine/core";
import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useAction } from "@/data/mutation.ts";
import { request } from "@/data/request.ts";
import { useCan } from "@/data/session.ts";
import { showSuccess } from "@/ui/feedback.tsx";
import { useT } from "./messages.ts";
import type { Hold } from "./query.ts";

const ReleaseTask = graphql(`
  mutation ReleaseTask($dagId: String!, $runId: String, $taskId: String!) {
    releaseTask(dagId: $dagId, runId: $runId, taskId: $taskId)
  }
`);

interface Props {
  hold: Pick<Hold, "dagId" | "runId" | "taskId" | "action">;
  /** The hold is on every run, and stays on the others. */
  isException?: boolean;
}

function useRelease({ hold, isException }: Props): { label: string; isBusy: boolean; release: () => void } {
  const t = useT();
  const { dagId, runId, taskId, action } = hold;
  const { mutate, isPending } = useAction(async () => {
    await request(ReleaseTask, { dagId, runId, taskId });
    showSuccess(t("released", { name: taskId }));
  });
  return {
    label: t("release", { action, scope: isException ? "run" : "all" }),
    isBusy: isPending,
    release: () => mutate(),
  };
}

export function ReleaseButton(props: Props): ReactNode {
  const can = useCan();
  const { label, isBusy, release } = useRelease(props);
  if (!can("operate_dags", props.hold.dagId)) return null;
  return (
    <Button
      size="compact-sm"
      variant="default"
      leftSection={<Play size={12} />}
      loading={isBusy}
      onClick={release}
    >
      {label}
    </Button>
  );
}

export function ReleaseItem(props: Props): ReactNode {
  const { label, release } = useRelease(props);
  return (
    <Menu.Item leftSection={<Play size={14} />} onClick={release}>
      {label}
    </Menu.Item>
  );
}
