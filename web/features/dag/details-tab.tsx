import { Box, Code, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { type Fact, Facts } from "@/ui/facts.tsx";
import { JsonView } from "@/ui/json-view.tsx";
import { Panel } from "@/ui/panel.tsx";
import { Duration, Time } from "@/ui/time.tsx";
import { useT } from "./messages.ts";
import type { Dag } from "./query.ts";

export function DetailsTab({ dag }: { dag: Dag }): ReactNode {
  const t = useT();
  const facts: Fact[] = [
    [t("file"), dag.filename],
    [t("schedule"), dag.schedule && <Code>{dag.schedule}</Code>],
    [t("timezone"), dag.timezone],
    [t("startDate"), dag.startDate && <Time value={dag.startDate} />],
    [t("endDate"), dag.endDate && <Time value={dag.endDate} />],
    [t("catchup"), dag.catchup && <Code>{dag.catchup}</Code>],
    [t("maxActiveRuns"), dag.maxActiveRuns],
    [t("runsPerKey"), dag.concurrencyKey && `${dag.maxRunsPerKey} (${dag.concurrencyKey})`],
    [t("overlap"), <Code key="overlap">{dag.overlap}</Code>],
    [t("maxActiveTasks"), dag.maxActiveTasks ?? t("unlimited")],
    [t("runTimeout"), dag.runTimeout ? <Duration seconds={dag.runTimeout} /> : t("unlimited")],
    [t("createdAt"), dag.createdAt && <Time value={dag.createdAt} />],
    [t("changedAt"), dag.changedAt && <Time value={dag.changedAt} />],
  ];
  return (
    <Stack>
      <Panel title={t("settings")}>
        <Facts facts={facts} p="md" />
      </Panel>
      {dag.late !== null && (
        <Panel title={t("lateAlarms")}>
          <Box p="md">
            <JsonView value={dag.late} />
          </Box>
        </Panel>
      )}
      {(dag.params as unknown[]).length > 0 && (
        <Panel title={t("params")}>
          <Box p="md">
            <JsonView value={dag.params} />
          </Box>
        </Panel>
      )}
    </Stack>
  );
}
