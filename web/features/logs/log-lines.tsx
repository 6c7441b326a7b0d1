import { useVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, type ReactNode, type UIEvent, useLayoutEffect, useRef } from "react";
import { LogRow } from "./log-row.tsx";
import type { LogState, LogStore } from "./log-store.ts";
import classes from "./log.module.css";
import { useT } from "./messages.ts";
import { useLines } from "./use-log.ts";

/** Where the view is held: on a line, or at the end as that moves. Scrolling away lets go of it. */
export type Anchor = number | "end" | null;

interface Props {
  store: LogStore;
  log: LogState;
  /** The numbers of the lines that the scrollbar spans. */
  first: number;
  last: number;
  anchor: Anchor;
  onAnchor: (anchor: Anchor) => void;
  isWrapped: boolean;
  zone: string | undefined;
  search: string;
  current: number | undefined;
  failing: number | undefined;
  tryNumber: number;
  onLink: (line: number) => void;
}

const rowHeight = 20;
const padding = 6;
const readAhead = 200;

export function LogLines(props: Props): ReactNode {
  const { store, log, first, last, anchor, onAnchor, isWrapped, current, failing, ...shared } = props;
  const t = useT();
  const scroller = useRef<HTMLDivElement>(null);
  /** The last scroll position that is accounted for. Any other is the reader's doing. */
  const heldAt = useRef(0);
  const anchorIndex = anchor === null ? null : anchor === "end" ? last - first : anchor - first;
  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing that it returns is memoized.
  const list = useVirtualizer({
    count: last - first + 1,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    initialOffset: () => (anchorIndex ?? 0) * rowHeight,
    paddingStart: padding,
    paddingEnd: padding,
    overscan: 20,
    useFlushSync: false,
  });
  list.shouldAdjustScrollPositionOnItemSizeChange = anchor === null ? undefined : () => false;
  const rows = list.getVirtualItems();
  const height = list.getTotalSize();
  const [top, bottom] = [rows[0]?.index ?? 0, rows.at(-1)?.index ?? -Infinity];
  useLines(store, first + top - readAhead, Math.min(last, first + bottom + readAhead));

  // Lines change height as they arrive and wrap, so the anchor is found again after each render.
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || anchorIndex === null) return;
    const start = list.measurementsCache[anchorIndex]?.start ?? 0;
    element.scrollTop = anchor === "end" ? height : start - element.clientHeight / 2;
    heldAt.current = element.scrollTop;
  });

  function onScroll({ currentTarget: element }: UIEvent<HTMLElement>): void {
    const moved = element.scrollTop - heldAt.current;
    if (moved === 0) return;
    heldAt.current = element.scrollTop;
    const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 2;
    onAnchor(moved > 0 && isAtEnd && last === log.count ? "end" : null);
  }

  return (
    <div
      ref={scroller}
      role="region"
      aria-label={t("log")}
      aria-busy={!log.lines[first + top - 1]}
      // eslint-disable-next-line jsx-a11y-x/no-noninteractive-tabindex -- Keys must be able to scroll it.
      tabIndex={0}
      className={classes.scroller}
      data-wrap={isWrapped || undefined}
      style={{ "--digits": Math.max(3, String(last).length) } as CSSProperties}
      onScrollCapture={onScroll}
    >
      <div style={{ height }}>
        <div className={classes.rows} style={{ transform: `translateY(${rows[0]?.start ?? 0}px)` }}>
          {rows.map(({ index }) => (
            <LogRow
              key={index}
              {...shared}
              index={index}
              number={first + index}
              line={log.lines[first + index - 1]}
              isCurrent={first + index === current}
              isFailing={first + index === failing}
              measure={list.measureElement}
            />
          ))}
        </div>
      </div>
    </div>
  );
}
