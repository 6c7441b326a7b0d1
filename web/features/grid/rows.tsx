import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useStateName } from "@/ui/messages.ts";
import { paths } from "@/ui/paths.ts";
import { usePreferences } from "@/ui/preferences.tsx";
import { stateColor, stateOf } from "@/ui/state.tsx";
import { formatTime, useFormatDuration } from "@/ui/time.tsx";
import { holdMarkOf } from "../holds/marks.ts";
import { useT as useHoldT } from "../holds/messages.ts";
import type { HoldFinder } from "../holds/query.ts";
import { useTallyInWords, useT as useTreeT } from "../task-tree/messages.ts";
import { pathOf, tallyOf } from "../task-tree/states.ts";
import type { Item } from "../task-tree/tree.ts";
import { Glyph } from "./cell.tsx";
import classes from "./grid.module.css";
import { useT } from "./messages.ts";
import type { Column } from "./query.ts";
import { columnWidth, type Span } from "./span.ts";

export const rowHeight = 24;
const columnsPerDate = 5;

interface RowProps {
  columns: Column[];
  /** The column that Tab leads to, if it is in this row. The names are column 0. */
  tabStop?: number;
}

const tabIndexOf = (column: number, tabStop?: number): number => (column === tabStop ? 0 : -1);

/** Each run as a bar as tall as it took, over its state. */
export function HeadRow({ columns, tabStop }: RowProps): ReactNode {
  const t = useT();
  const stateName = useStateName();
  const formatDuration = useFormatDuration();
  const { zone } = usePreferences();
  const longest = Math.max(0, ...columns.map((run) => run.duration ?? 0));
  return (
    <div role="row" aria-rowindex={1} className={classes.head} data-empty={columns.length === 0 || undefined}>
      <div role="columnheader" aria-colindex={1} className={classes.name} tabIndex={tabIndexOf(0, tabStop)}>
        <span>{t("task")}</span>
        {longest > 0 && <small aria-hidden>{formatDuration(longest)}</small>}
      </div>
      {columns.map((run, position) => {
        const { runId, duration, dagVersion } = run;
        const state = stateOf(run.state);
        const date = formatTime(run.logicalDate, zone);
        const isNewVersion = position > 0 && dagVersion !== columns[position - 1]?.dagVersion;
        const label = [
          runId,
          date,
          stateName(state),
          duration !== null && formatDuration(duration),
          dagVersion !== null && t("version", { version: dagVersion }),
        ]
          .filter(Boolean)
          .join("\n");
        return (
          <div
            key={runId}
            role="columnheader"
            aria-colindex={position + 2}
            className={classes.run}
            data-new={isNewVersion || undefined}
          >
            <a
              href={paths.run(run)}
              title={label}
              aria-label={label}
              tabIndex={tabIndexOf(position + 1, tabStop)}
              style={{ color: stateColor(state) }}
              data-date={position % columnsPerDate === 0 ? date.slice(5, 16) : undefined}
            >
              <i style={{ height: duration && longest ? 2 + (44 * duration) / longest : 0 }} />
              <span className={classes.square} data-state={state}>
                <Glyph state={state} />
              </span>
            </a>
          </div>
        );
      })}
    </div>
  );
}

interface TaskRowProps extends RowProps {
  item: Item;
  position: number;
  span: Span;
  findHold: HoldFinder;
  isOpen: boolean;
  onToggle: (groupId: string) => void;
}

export const TaskRow = memo(function TaskRow(props: TaskRowProps): ReactNode {
  const { item, position, columns, span, findHold, tabStop, isOpen, onToggle } = props;
  const t = useT();
  const treeT = useTreeT();
  const holdT = useHoldT();
  const inWords = useTallyInWords();
  const { task, group } = item;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const standing = holdMarkOf(item, findHold);
  const remarks = [
    !task && !group && t("removed"),
    task?.isSetup && treeT("setup"),
    task?.isTeardown && treeT("teardown"),
    (task ?? group)?.isMapped && "[ ]",
    group && item.taskIds.length,
    standing && holdT("mark", { action: standing }),
  ];
  const name = (
    <>
      <span>{item.name}</span> <small>{remarks.filter(Boolean).join(" ")}</small>
    </>
  );
  const tabIndex = tabIndexOf(0, tabStop);
  const drawn = [...columns.keys()].filter(
    (column) => (column >= span.from && column < span.to) || column + 1 === tabStop,
  );
  return (
    <div
      role="row"
      aria-rowindex={position + 2}
      className={classes.row}
      style={{ top: position * rowHeight }}
    >
      <div
        role="rowheader"
        aria-colindex={1}
        className={classes.name}
        title={group?.tooltip ?? item.id}
        tabIndex={group ? undefined : tabIndex}
        style={{ paddingLeft: 12 + item.depth * 18 }}
      >
        {group ? (
          <button type="button" aria-expanded={isOpen} tabIndex={tabIndex} onClick={() => onToggle(item.id)}>
            <Chevron size={14} />
            {name}
          </button>
        ) : (
          name
        )}
      </div>
      {drawn.map((column, place) => {
        const run = columns[column]!;
        const stop = tabIndexOf(column + 1, tabStop);
        const skipped = column - (drawn[place - 1] ?? -1) - 1;
        const tally = tallyOf(item, run.states);
        const hold = run.endDate === null ? holdMarkOf(item, findHold, run) : undefined;
        return (
          <div
            key={run.runId}
            role="gridcell"
            aria-colindex={column + 2}
            tabIndex={tally ? undefined : stop}
            style={skipped > 0 ? { marginLeft: skipped * columnWidth } : undefined}
          >
            {tally && (
              <a
                href={pathOf(run, item, tally)}
                title={`${item.id}\n${inWords(tally)}${hold ? ` · ${holdT("mark", { action: hold })}` : ""}\n${run.runId}`}
                tabIndex={stop}
                className={classes.square}
                data-state={tally.state}
                data-hold={hold}
                data-many={tally.counts ? true : undefined}
              >
                <Glyph state={tally.state} hold={hold} />
              </a>
            )}
          </div>
        );
      })}
    </div>
  );
});
