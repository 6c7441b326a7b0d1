import { Box, Group, Paper, Text } from "@mantine/core";
import { ChartColumn } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, LabelList, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { EmptyState } from "@/ui/feedback.tsx";
import { usePreferences } from "@/ui/preferences.tsx";
import { StateBadge, stateColor } from "@/ui/state.tsx";
import { Duration, formatTime, Time, useFormatDuration } from "@/ui/time.tsx";
import { useT } from "./messages.ts";
import { durationTicks } from "./ticks.ts";

export interface Sample {
  runId: string;
  logicalDate: string;
  state: string | null;
  seconds: number;
  href: string;
}

const axis = {
  tick: { fontSize: 11, fill: "var(--mantine-color-dimmed)" },
  tickLine: false,
  axisLine: false,
};

function medianOf(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** A bar for each sample, oldest first, with the median as a line. A failure has a cross over it. */
export function DurationChart({ label, samples }: { label: string; samples: Sample[] }): ReactNode {
  const t = useT();
  const router = useRouter();
  const { zone } = usePreferences();
  const format = useFormatDuration();
  if (samples.length === 0) return <EmptyState icon={ChartColumn} title={t("empty")} />;
  const lengths = samples.map(({ seconds }) => seconds);
  const [median, longest] = [medianOf(lengths), Math.max(...lengths)];
  const ticks = durationTicks(longest, 4);
  const byRun = new Map(samples.map((sample) => [sample.runId, sample]));
  const data = samples.map(({ runId, seconds, state }) => ({
    runId,
    seconds,
    fill: stateColor(state),
    fillOpacity: state === "failed" ? 1 : 0.6,
    mark: state === "failed" ? "×" : "",
  }));
  const dateOf = (runId: string): string => formatTime(byRun.get(runId)?.logicalDate ?? 0, zone).slice(5, 16);
  return (
    <Box p="md">
      <Text c="dimmed" size="xs">
        {t("summary", { count: samples.length, median: format(median), longest: format(longest) })}
      </Text>
      <BarChart responsive width="100%" height={220} data={data} margin={{ top: 20 }} aria-label={label}>
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...axis} dataKey="runId" minTickGap={32} tickFormatter={dateOf} />
        <YAxis
          {...axis}
          width={68}
          ticks={ticks}
          domain={[0, ticks.at(-1)!]}
          tickFormatter={(tick: number) => (tick ? format(tick) : "0")}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: "var(--hover)" }}
          content={({ label: runId }) => <Details sample={byRun.get(String(runId))} />}
        />
        <Bar
          dataKey="seconds"
          maxBarSize={28}
          minPointSize={2}
          radius={[2, 2, 0, 0]}
          cursor="pointer"
          isAnimationActive={false}
          onClick={(_, position) => router.push(samples[position]!.href)}
        >
          <LabelList dataKey="mark" position="top" fill="var(--state-failed)" fontWeight={700} />
        </Bar>
        <ReferenceLine y={median} stroke="var(--mantine-color-dimmed)" strokeDasharray="4 4" />
      </BarChart>
    </Box>
  );
}

function Details({ sample }: { sample?: Sample }): ReactNode {
  return (
    sample && (
      <Paper role="status" withBorder shadow="sm" p="xs" fz="xs">
        <Time value={sample.logicalDate} />
        <Group gap="xs" mt={4}>
          <StateBadge state={sample.state} />
          <Duration seconds={sample.seconds} />
        </Group>
      </Paper>
    )
  );
}
