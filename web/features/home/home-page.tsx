"use client";
import { SegmentedControl, Stack } from "@mantine/core";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useQuery } from "@/data/query.ts";
import { useCan } from "@/data/session.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { useNow } from "@/ui/time.tsx";
import { FailedRuns, ImportErrors, Late, RunningRuns, WaitingRuns } from "./activity.tsx";
import { HealthPanel } from "./health.tsx";
import classes from "./home.module.css";
import { useT } from "./messages.ts";
import { Activity } from "./queries.ts";

const periods = ["day", "week"] as const;
const daysIn = { day: 1, week: 7 };

export function HomePage(): ReactNode {
  const t = useT();
  const can = useCan();
  const [period, setPeriod] = useQueryState("period", parseAsStringLiteral(periods).withDefault("day"));
  const since = new Date(useNow(60_000) - daysIn[period] * 86_400_000).toISOString();
  const query = useQuery(Activity, { since });
  return (
    <>
      <PageHeader
        title={t("title")}
        actions={
          <SegmentedControl
            size="xs"
            aria-label={t("period")}
            data={periods.map((value) => ({ value, label: t(value) }))}
            value={period}
            onChange={(value) => void setPeriod(value)}
          />
        }
      />
      <Loaded query={query}>
        {(data) => (
          <div className={classes.columns}>
            <Stack>
              <FailedRuns data={data} />
              <ImportErrors data={data} />
              <Late data={data} />
            </Stack>
            <Stack>
              {can("read_system") && <HealthPanel />}
              <RunningRuns data={data} />
              <WaitingRuns data={data} />
            </Stack>
          </div>
        )}
      </Loaded>
    </>
  );
}
