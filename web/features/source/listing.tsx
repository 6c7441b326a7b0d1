import type { Token } from "prism-react-renderer";
import { type ReactNode, useEffect, useRef } from "react";
import { Tokens } from "./highlight.tsx";
import classes from "./source.module.css";

export interface Line {
  tokens?: Token[];
  /** One, or in a diff the old and the new. */
  numbers: (number | undefined)[];
  sign?: "+" | "-" | " ";
  /** Lines are left out before it. */
  isAfterGap?: boolean;
  isMarked?: boolean;
}

const linesPerBlock = 200;

/** Numbered lines, scrolled to the marked one. All are in the page, for the browser's search, but laid out only in sight. */
export function Listing({ label, lines }: { label: string; lines: Line[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const marked = lines.findIndex((line) => line.isMarked);
  useEffect(() => {
    scroller.current!.scrollTop = Math.max(0, marked - 4) * 20;
  }, [marked, label]);
  const blocks = Map.groupBy(lines, (_, position) => Math.floor(position / linesPerBlock));
  return (
    <div
      ref={scroller}
      role="group"
      aria-label={label}
      // eslint-disable-next-line jsx-a11y-x/no-noninteractive-tabindex -- It scrolls by key.
      tabIndex={0}
      className={`${classes.code} ${classes.listing}`}
    >
      {[...blocks].map(([block, own]) => (
        <div key={block} className={classes.block} style={{ containIntrinsicHeight: own.length * 20 }}>
          {own.map(({ tokens, numbers, sign, isAfterGap, isMarked }, position) => (
            <div
              key={position}
              data-sign={sign}
              data-gap={isAfterGap || undefined}
              data-marked={isMarked || undefined}
            >
              {numbers.map((number, side) => (
                <i key={side} data-number={number} />
              ))}
              {sign && <b>{sign}</b>}
              <Tokens tokens={tokens} />
              {"\n"}
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}
