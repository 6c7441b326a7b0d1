import { Switch } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useAction } from "@/data/mutation.ts";
import { request } from "@/data/request.ts";
import { useCan } from "@/data/session.ts";
import { useT } from "./messages.ts";

const Pause = graphql(`
  mutation Pause($dagId: String!) {
    pauseDag(dagId: $dagId) {
      dagId
    }
  }
`);
const Unpause = graphql(`
  mutation Unpause($dagId: String!) {
    unpauseDag(dagId: $dagId) {
      dagId
    }
  }
`);

export async function setPaused(dagId: string, isPaused: boolean): Promise<void> {
  await (isPaused ? request(Pause, { dagId }) : request(Unpause, { dagId }));
}

export function PauseSwitch({ dagId, isPaused }: { dagId: string; isPaused: boolean }): ReactNode {
  const t = useT();
  const can = useCan();
  const change = useAction((pause: boolean) => setPaused(dagId, pause));
  const shownPaused = change.isPending ? change.variables : isPaused;
  return (
    <Switch
      size="xs"
      withThumbIndicator={false}
      aria-label={t("isActive", { dagId })}
      title={t(shownPaused ? "paused" : "active")}
      checked={!shownPaused}
      disabled={!can("operate_dags", dagId)}
      onChange={() => change.mutate(!shownPaused)}
    />
  );
}
