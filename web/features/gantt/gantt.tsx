import { Paper } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ChartGantt } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { allPages, request } from "@/data/request.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { Link } from "@/ui/link.tsx";
import { useStateName } from "@/ui/messages.ts";
import { paths, type RunIds } from "@/ui/paths.ts";
import { usePreferences } from "@/ui/preferences.tsx";
import { stateColor, StateMark, stateOf } from "@/ui/state.tsx";
import { formatTime, useFormatDuration, useNow } from "@/ui/time.tsx";
import { nameOf } from "../actions/operations.ts";
import { durationTicks } from "../trends/ticks.ts";
import classes from "./gantt.module.css";
import { useT } from "./messages.ts";

const Tries = graphql(`
  query RunTries($dagId: String!, $runId: String!, $after: Cursor) {
    taskTries(
      filter: { dagId: { equalTo: $dagId }, runId: { equalTo: $runId } }
      first: 1000
      after: $after
    ) {
      nodes {
        taskId
        mapIndex
        tryNumber
        state
        startDate
        endDate
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

type Try = NonNullable<ResultOf<typeof Tries>["taskTries"]>["nodes"][number];
/** In milliseconds. One that is still going has no end. */
type Bar = Try & { start: number; end?: number };

const rowHeight = 28;

/** A row for each task instance, in the order that they began. */
function rowsOf(tries: Try[]): Bar[][] {
  const bars = tries.flatMap((one): Bar[] =>
    one.startDate
      ? [{ ...one, start: Date.parse(one.startDate), end: one.endDate ? Date.parse(one.endDate) : undefined }]
      : [],
  );
  bars.sort((a, b) => a.start - b.start);
  return [...Map.groupBy(bars, ({ taskId, mapIndex }) => `${mapIndex} ${taskId}`).values()];
}

export function Gantt({ dagId, runId }: RunIds): ReactNode {
  const t = useT();
  const query = useLoad(["tries", dagId, runId], () =>
    allPages(async (after) => (await request(Tries, { dagId, runId, after })).taskTries),
  );
  const rows = useMemo(() => rowsOf(query.data ?? []), [query.data]);
  return (
    <Paper withBorder style={{ overflow: "clip" }}>
      <Loaded query={query}>
        {() =>
          rows.length > 0 ? (
            <Chart run={{ dagId, runId }} rows={rows} />
          ) : (
            <EmptyState icon={ChartGantt} title={t("empty")}>
              {t("emptyHint")}
            </EmptyState>
          )
        }
      </Loaded>
    </Paper>
  );
}

function Chart({ run, rows }: { run: RunIds; rows: Bar[][] }): ReactNode {
  const t = useT();
  const stateName = useStateName();
  const formatDuration = useFormatDuration();
  const { zone } = usePreferences();
  const now = useNow();
  const scroller = useRef<HTMLDivElement>(null);
  const { ref: axisRef, width } = useElementSize();
  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing of it is passed to a memoised component.
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
  });
  const endOf = ({ start, end }: Bar): number => end ?? Math.max(start, now);
  const origin = rows[0]![0]!.start;
  const length = rows.flat().reduce((most, bar) => Math.max(most, endOf(bar) - origin), 1);
  const share = (milliseconds: number): string => `${(100 * milliseconds) / length}%`;
  const ticks = durationTicks(length / 1000, Math.max(2, width / 110)).filter(
    (tick) => tick * 1000 <= length,
  );

  return (
    <div ref={scroller} className={classes.chart}>
      <div className={classes.axis}>
        <span>{formatTime(origin, zone)}</span>
        <div ref={axisRef} className={classes.track} aria-hidden>
          {ticks.map((tick) => (
            <span key={tick} style={{ left: share(tick * 1000) }}>
              {tick > 0 && `+${formatDuration(tick)}`}
            </span>
          ))}
        </div>
      </div>
      <ul aria-label={t("gantt")} style={{ height: rows.length * rowHeight }}>
        {virtualizer.getVirtualItems().map(({ index, start: top }) => {
          const bars = rows[index]!;
          const last = bars.at(-1)!;
          const name = nameOf(last);
          return (
            <li key={name} aria-posinset={index + 1} aria-setsize={rows.length} style={{ top }}>
              <Link href={paths.task({ ...run, ...last })} title={name} className={classes.name}>
                <StateMark state={last.state} size={16} />
                <span>{name}</span>
              </Link>
              <div className={classes.track}>
                {ticks.map((tick) => (
                  <span key={tick} style={{ left: share(tick * 1000) }} />
                ))}
                {bars.map((bar) => {
                  const took = formatDuration((endOf(bar) - bar.start) / 1000);
                  const words = [t("try", { number: bar.tryNumber }), stateName(stateOf(bar.state)), took];
                  const label = [name, ...words, formatTime(bar.start, zone)].join(" · ");
                  return (
                    <Link
                      key={bar.tryNumber}
                      href={paths.task({ ...run, ...bar }, bar.tryNumber)}
                      title={label}
                      aria-label={label}
                      data-state={bar.state}
                      data-took={bar === last ? took : undefined}
                      style={{
                        left: share(bar.start - origin),
                        width: share(endOf(bar) - bar.start),
                        color: stateColor(bar.state),
                      }}
                    />
                  );
                })}
              </div>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
