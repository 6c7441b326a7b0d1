import { Box, Group, Stack, Text } from "@mantine/core";
import type { DateTime } from "luxon";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { TextLink } from "@/ui/link.tsx";
import { Panel } from "@/ui/panel.tsx";
import { paths } from "@/ui/paths.ts";
import { usePreferences } from "@/ui/preferences.tsx";
import { StateBadge } from "@/ui/state.tsx";
import { Duration, formatTime, RelativeTime } from "@/ui/time.tsx";
import { PlanActions } from "../plan/plan-actions.tsx";
import { PlanState } from "../plan/planned-run.tsx";
import classes from "./calendar.module.css";
import { useT } from "./messages.ts";
import type { Day } from "./month.tsx";

const DayRuns = graphql(`
  query DayRuns($dagId: String!, $from: Datetime!, $to: Datetime!) {
    dagRuns(
      filter: { dagId: { equalTo: $dagId }, logicalDate: { greaterThanOrEqualTo: $from, lessThan: $to } }
      orderBy: LOGICAL_DATE_ASC
      first: 300
    ) {
      totalCount
      nodes {
        runId
        state
        logicalDate
        duration
      }
    }
  }
`);

export function DayPanel({
  dagId,
  day,
  planned,
}: {
  dagId: string;
  day: DateTime;
  planned: Day["planned"];
}): ReactNode {
  const t = useT();
  const { zone, locale } = usePreferences();
  const [from, to] = [day, day.plus({ days: 1 }).startOf("day")].map((moment) =>
    moment.toJSDate().toISOString(),
  );
  const query = useQuery(DayRuns, { dagId, from: from!, to: to! });
  const timeOf = (moment: string): string => formatTime(moment, zone).slice(11);
  return (
    <Panel title={day.toLocaleString({ dateStyle: "full" }, { locale })}>
      <Loaded query={query}>
        {({ dagRuns }) => {
          const runs = dagRuns?.nodes ?? [];
          const unlisted = (dagRuns?.totalCount ?? 0) - runs.length;
          return (
            <Stack gap={8} p="md" tabIndex={0} className={classes.runs}>
              {runs.map(({ runId, state, logicalDate, duration }) => (
                <Group key={runId} gap="xs" wrap="nowrap">
                  <TextLink href={paths.run({ dagId, runId })} className="figures">
                    {timeOf(logicalDate)}
                  </TextLink>
                  <StateBadge state={state} />
                  <Text c="dimmed" ml="auto">
                    <Duration seconds={duration} />
                  </Text>
                </Group>
              ))}
              {unlisted > 0 && <Text c="dimmed">{t("more", { count: unlisted })}</Text>}
              {planned.map((run) => (
                <Group key={run.runId} gap="0 8px" c="dimmed">
                  <span className="figures">{timeOf(run.logicalDate)}</span>
                  <PlanState run={run} />
                  <Box ml="auto">
                    <PlanActions run={run} />
                  </Box>
                  <Text size="xs" w="100%" style={{ overflowWrap: "anywhere" }}>
                    {run.state !== "skipped" && (
                      <>
                        {t("starts")} <RelativeTime value={run.runAt} />{" "}
                      </>
                    )}
                    {run.reason}
                  </Text>
                </Group>
              ))}
              {runs.length + planned.length === 0 && <Text c="dimmed">{t("nothing")}</Text>}
            </Stack>
          );
        }}
      </Loaded>
    </Panel>
  );
}
