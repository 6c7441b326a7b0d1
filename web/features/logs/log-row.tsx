import { CircleX } from "lucide-react";
import { type CSSProperties, memo, type ReactNode } from "react";
import { formatTime } from "@/ui/time.tsx";
import type { Line } from "./log-store.ts";
import classes from "./log.module.css";
import { useT } from "./messages.ts";
import { type Piece, piecesOf } from "./text.ts";

function styleOf({ color, background, decorations }: Piece): CSSProperties {
  return {
    color: color && `oklch(from rgb(${color}) clamp(var(--darkest), l, var(--lightest)) min(c, 0.14) h)`,
    background: background && `rgba(${background}, 0.14)`,
    fontWeight: decorations.includes("bold") ? 700 : undefined,
    fontStyle: decorations.includes("italic") ? "italic" : undefined,
    textDecoration: decorations.includes("underline") ? "underline" : undefined,
  };
}

/** A line with more pieces than this ends in plain text, so that no line can stall the page. */
const mostPieces = 500;

function LineText({ line, search }: { line: string; search: string }): ReactNode {
  const pieces = piecesOf(line, search);
  const rest = pieces.splice(mostPieces).map(({ text }) => text);
  return (
    <>
      {pieces.map((piece, index) =>
        piece.isMatch ? (
          <mark key={index}>{piece.text}</mark>
        ) : (
          <span key={index} style={styleOf(piece)}>
            {piece.text}
          </span>
        ),
      )}
      {rest.join("")}
    </>
  );
}

interface Props {
  /** Its place in the virtual list. */
  index: number;
  number: number;
  line: Line | undefined;
  search: string;
  /** The zone to show its time in, if any. */
  zone: string | undefined;
  isCurrent: boolean;
  isFailing: boolean;
  tryNumber: number;
  onLink: (line: number) => void;
  measure: ((row: Element | null) => void) | undefined;
}

export const LogRow = memo(function LogRow(props: Props): ReactNode {
  const { index, number, line, search, zone, isCurrent, isFailing, tryNumber, onLink, measure } = props;
  const t = useT();
  const time = line && zone && formatTime(line.loggedAt, zone);
  return (
    <div
      ref={measure}
      data-index={index}
      className={classes.row}
      aria-current={isCurrent || undefined}
      data-failing={isFailing || undefined}
    >
      <a
        className={classes.number}
        href={`?try_number=${tryNumber}&line=${number}`}
        aria-label={t("linkLine", { line: String(number) })}
        tabIndex={isCurrent || isFailing ? 0 : -1}
        onClick={(event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          onLink(number);
        }}
      >
        {number}
      </a>
      {time && (
        <time className={classes.time} dateTime={line.loggedAt}>
          <span className={classes.day}>{time.slice(0, 11)}</span>
          {time.slice(11)}
          {line.loggedAt.slice(19, 23)}
        </time>
      )}
      {line ? (
        <span className={classes.text}>
          {isFailing && <CircleX size={13} role="img" aria-label={t("failedHere")} />}
          <LineText line={line.line} search={search} />
        </span>
      ) : (
        <span className={classes.pending} />
      )}
    </div>
  );
});
