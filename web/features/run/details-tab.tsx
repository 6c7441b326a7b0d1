import { Box, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { type Fact, Facts } from "@/ui/facts.tsx";
import { JsonView } from "@/ui/json-view.tsx";
import { Panel } from "@/ui/panel.tsx";
import { Time } from "@/ui/time.tsx";
import { Callbacks } from "./callbacks.tsx";
import { useT } from "./messages.ts";
import type { Run } from "./query.ts";

export function DetailsTab({ run }: { run: Run }): ReactNode {
  const t = useT();
  const interval = run.dataIntervalStart && (
    <>
      <Time value={run.dataIntervalStart} /> – <Time value={run.dataIntervalEnd} />
    </>
  );
  const moments = [
    ["queued", run.queuedAt],
    ["started", run.startDate],
    ["ended", run.endDate],
  ] as const;
  const facts = moments.map(([name, value]): Fact => [t(name), value && <Time value={value} />]);
  return (
    <Stack>
      <Panel title={t("conf")}>
        <Box p="md">
          {Object.keys(run.conf as object).length > 0 ? (
            <JsonView value={run.conf} />
          ) : (
            <Text c="dimmed">{t("noConf")}</Text>
          )}
        </Box>
      </Panel>
      <Panel title={t("times")}>
        <Facts facts={[[t("interval"), interval], ...facts]} p="md" />
      </Panel>
      <Callbacks dagId={run.dagId} runId={run.runId} />
    </Stack>
  );
}
