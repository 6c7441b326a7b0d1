import type { ReactNode } from "react";
import { usePlainLinks } from "@/ui/link.tsx";
import { useStateName } from "@/ui/messages.ts";
import { paths } from "@/ui/paths.ts";
import { usePreferences } from "@/ui/preferences.tsx";
import { stateColor, stateOf } from "@/ui/state.tsx";
import { formatTime, useFormatDuration } from "@/ui/time.tsx";
import type { Dag } from "./query.ts";
import classes from "./run-bars.module.css";

/** Oldest first, as tall as they took. A failure has a cross under it, and an unfinished run is hollow. */
export function RunBars({ dag: { dagId, runs } }: { dag: Dag }): ReactNode {
  const stateName = useStateName();
  const formatDuration = useFormatDuration();
  const navigate = usePlainLinks();
  const { zone } = usePreferences();
  const longest = Math.max(0.001, ...runs.nodes.map((run) => run.duration ?? 0));
  return (
    <div className={classes.bars}>
      {runs.nodes.toReversed().map(({ runId, state, startDate, queuedAt, duration }) => {
        const label = [
          stateName(stateOf(state)),
          formatTime(startDate ?? queuedAt, zone),
          duration && formatDuration(duration),
        ]
          .filter(Boolean)
          .join(" · ");
        return (
          // Out of the tab order: there are hundreds on a page, and the DAG's own page lists the same runs.
          <a
            key={runId}
            href={paths.run({ dagId, runId })}
            tabIndex={-1}
            onClick={navigate}
            aria-label={label}
            title={label}
            data-state={state}
            style={{ color: stateColor(state) }}
          >
            <span style={{ height: state === "queued" ? 6 : 4 + 18 * ((duration ?? longest) / longest) }} />
          </a>
        );
      })}
    </div>
  );
}
