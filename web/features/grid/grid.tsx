import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import {
  type FocusEvent,
  type KeyboardEvent,
  type ReactNode,
  useCallback,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { usePlainLinks } from "@/ui/link.tsx";
import type { HoldFinder } from "../holds/query.ts";
import type { OpenGroups } from "../task-tree/open-groups.tsx";
import type { Item } from "../task-tree/tree.ts";
import classes from "./grid.module.css";
import { useT } from "./messages.ts";
import type { Column } from "./query.ts";
import { HeadRow, rowHeight, TaskRow } from "./rows.tsx";
import { columnWidth, type Span, spanInSight } from "./span.ts";

interface Props {
  rows: Item[];
  columns: Column[];
  open: OpenGroups;
  /** A search shows what it finds, whichever groups are closed. */
  isUnfolded: boolean;
  findHold: HoldFinder;
}

const clamp = (value: number, most: number): number => Math.max(0, Math.min(value, most));

/** Only the cells in sight exist. It is one stop for Tab, and the arrow keys move from cell to cell. */
export function Grid({ rows, columns, open, isUnfolded, findHold }: Props): ReactNode {
  const t = useT();
  const navigate = usePlainLinks();
  const scroller = useRef<HTMLDivElement>(null);
  // Row 0 has the runs, and column 0 the names.
  const [cursor, setCursor] = useState({ row: 0, column: Infinity });
  const row = clamp(cursor.row, rows.length);
  const column = clamp(cursor.column, columns.length);
  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing of it is passed to a memoised component.
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    useFlushSync: false,
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), Math.max(row - 1, 0)])].sort((a, b) => a - b),
      [row],
    ),
  });

  const [span, setSpan] = useState<Span>({ from: 0, to: 0 });
  const look = useCallback(() => {
    const next = spanInSight(scroller.current!);
    setSpan((last) => (last.from === next.from && last.to === next.to ? last : next));
  }, []);

  // The newest run is at the right, and stays in sight until the user scrolls away from it.
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) scroller.current!.scrollLeft = scroller.current!.scrollWidth;
    look();
  }, [columns, look, virtualizer.scrollRect?.width]);

  const isSteering = useRef(false);
  useLayoutEffect(() => {
    if (isSteering.current) scroller.current!.querySelector<HTMLElement>("[tabindex='0']")?.focus();
    isSteering.current = false;
  }, [cursor]);

  function steer(event: KeyboardEvent): void {
    const move = {
      ArrowUp: { row: row - 1 },
      ArrowDown: { row: row + 1 },
      ArrowLeft: { column: column - 1 },
      ArrowRight: { column: column + 1 },
      PageUp: { row: row - 20 },
      PageDown: { row: row + 20 },
      Home: event.ctrlKey ? { row: 0 } : { column: 0 },
      End: event.ctrlKey ? { row: Infinity } : { column: Infinity },
    }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    isSteering.current = true;
    setCursor({ row, column, ...move });
  }

  function follow({ target }: FocusEvent): void {
    const [line, cell] = [target.closest("[role=row]"), target.closest("[aria-colindex]")];
    if (line && cell)
      setCursor({ row: Number(line.ariaRowIndex) - 1, column: Number(cell.ariaColIndex) - 1 });
  }

  return (
    <div
      ref={scroller}
      role="grid"
      aria-label={t("grid")}
      aria-rowcount={rows.length + 1}
      aria-colcount={columns.length + 1}
      tabIndex={-1}
      className={classes.grid}
      onKeyDown={steer}
      onFocus={follow}
      onClick={navigate}
      onScroll={({ currentTarget: { scrollLeft, scrollWidth, clientWidth } }) => {
        isAtEnd.current = scrollLeft + clientWidth >= scrollWidth - 2;
        look();
      }}
    >
      <HeadRow columns={columns} tabStop={row === 0 ? column : undefined} />
      <div
        role="rowgroup"
        className={classes.body}
        style={{
          height: rows.length * rowHeight,
          width: `calc(var(--names) + ${columns.length * columnWidth}px + var(--end))`,
        }}
      >
        {virtualizer.getVirtualItems().map(({ index }) => {
          const item = rows[index]!;
          return (
            <TaskRow
              key={item.key}
              item={item}
              position={index}
              columns={columns}
              span={span}
              findHold={findHold}
              tabStop={row === index + 1 ? column : undefined}
              isOpen={isUnfolded || open.isOpen(item.id)}
              onToggle={open.toggle}
            />
          );
        })}
      </div>
    </div>
  );
}
