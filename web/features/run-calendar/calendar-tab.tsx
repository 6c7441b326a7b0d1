import { ActionIcon, Box, Group, Text } from "@mantine/core";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { DateTime } from "luxon";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { Panel } from "@/ui/panel.tsx";
import { usePreferences } from "@/ui/preferences.tsx";
import { stateOf } from "@/ui/state.tsx";
import { formatTime, useNow } from "@/ui/time.tsx";
import { PlanAheadButton } from "../plan/plan-ahead.tsx";
import { Planned } from "../plan/planned-run.tsx";
import { count } from "../task-tree/states.ts";
import classes from "./calendar.module.css";
import { DayPanel } from "./day-panel.tsx";
import { useT } from "./messages.ts";
import { type Day, Month } from "./month.tsx";

const Days = graphql(
  `
    query Days($dagId: String!, $from: Datetime!, $to: Datetime!, $zone: String!) {
      runsPerDay(dagId: $dagId, from: $from, to: $to, timezone: $zone) {
        day
        state
        count
      }
      upcomingRuns(
        filter: {
          dagId: { equalTo: $dagId }
          logicalDate: { greaterThanOrEqualTo: $from, lessThanOrEqualTo: $to }
        }
        first: 1000
      ) {
        nodes {
          ...Planned
        }
      }
    }
  `,
  [Planned],
);

function daysOf({ runsPerDay, upcomingRuns }: ResultOf<typeof Days>, zone: string): Map<string, Day> {
  const days = new Map<string, Day>();
  const dayAt = (date: string): Day => days.get(date) ?? days.set(date, { planned: [] }).get(date)!;
  for (const row of runsPerDay ?? []) {
    const day = dayAt(row.day);
    day.tally = count(day.tally, stateOf(row.state), row.count);
  }
  for (const run of upcomingRuns?.nodes ?? [])
    dayAt(formatTime(run.logicalDate, zone).slice(0, 10)).planned.push(run);
  return days;
}

const months = 6;

function dayOf(text: string | null, zone: string): DateTime | undefined {
  const day = DateTime.fromFormat(text ?? "", "yyyy-MM-dd", { zone });
  return day.isValid ? day : undefined;
}

export function CalendarTab({ dagId }: { dagId: string }): ReactNode {
  const t = useT();
  const { zone, locale } = usePreferences();
  const today = formatTime(useNow(60_000), zone).slice(0, 10);
  const [chosen, choose] = useQueryStates({ from: parseAsString, day: parseAsString });
  const day = dayOf(chosen.day, zone) ?? DateTime.fromISO(today, { zone });
  const date = day.toFormat("yyyy-MM-dd");
  // The month after the day's is in sight too, for its planned runs.
  const first = (dayOf(chosen.from, zone) ?? day.minus({ months: months - 2 })).startOf("month");
  const last = first.plus({ months: months - 1 }).endOf("month");
  const query = useQuery(Days, { dagId, from: first.toISO()!, to: last.toISO()!, zone });
  const from = (shift: number): string => first.plus({ months: shift }).toFormat("yyyy-MM-dd");
  const title = [first, last].map((month) =>
    month.toLocaleString({ year: "numeric", month: "long" }, { locale }),
  );
  const turn = (
    <Group gap={0}>
      <Box mr="xs">
        <PlanAheadButton dagId={dagId} />
      </Box>
      <ActionIcon aria-label={t("previous")} onClick={() => void choose({ from: from(-months) })}>
        <ChevronLeft size={16} />
      </ActionIcon>
      <ActionIcon aria-label={t("next")} onClick={() => void choose({ from: from(months) })}>
        <ChevronRight size={16} />
      </ActionIcon>
    </Group>
  );
  return (
    <Loaded query={query}>
      {(data) => {
        const days = daysOf(data, zone);
        return (
          <div className={classes.calendar}>
            <DayPanel dagId={dagId} day={day} planned={days.get(date)?.planned ?? []} />
            <Panel title={title.join(" – ")} aside={turn}>
              <div className={classes.months}>
                {Array.from({ length: months }, (_, month) => (
                  <Month
                    key={month}
                    first={first.plus({ months: month })}
                    days={days}
                    today={today}
                    chosen={date}
                    onChoose={(picked) => void choose({ day: picked, from: from(0) })}
                  />
                ))}
              </div>
              <Text size="xs" c="dimmed" px="md" pb="sm">
                {t("hint", { zone })}
              </Text>
            </Panel>
          </div>
        );
      }}
    </Loaded>
  );
}
