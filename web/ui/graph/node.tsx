import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "../link.tsx";
import { stateColor, StateMark } from "../state.tsx";
import type { Box } from "./arrange.ts";
import classes from "./graph.module.css";
import type { GraphNode } from "./model.ts";

interface Props {
  node: GraphNode;
  box: Box;
  isFrame: boolean;
  isCurrent: boolean;
  /** Its edges in words, since the lines say nothing to a screen reader. */
  description?: string;
  onToggle?: (id: string) => void;
}

export function Node({ node, box, isFrame, isCurrent, description, onToggle }: Props): ReactNode {
  const { id, label, detail, title = label, icon: Icon, state, href, isGroup, isStacked, isFlagged } = node;
  const Chevron = isFrame ? ChevronDown : ChevronRight;
  const content = (
    <>
      {state !== undefined && <StateMark state={state} />}
      {Icon && <Icon size={14} />}
      <span className={classes.words}>
        <b>{label}</b> {detail && <small>{detail}</small>}
      </span>
      {isGroup && <Chevron size={14} />}
    </>
  );
  const shared = { className: classes.face, title, "aria-description": description };
  return (
    <li
      className={isFrame ? classes.frame : classes.node}
      data-node={id}
      data-state={state ?? undefined}
      data-stacked={isStacked || undefined}
      data-flagged={isFlagged || undefined}
      data-current={isCurrent || undefined}
      style={{
        left: box.x,
        top: box.y,
        width: box.width,
        height: box.height,
        color: isFlagged ? "var(--warning)" : state ? stateColor(state) : undefined,
      }}
    >
      {isGroup ? (
        <button type="button" {...shared} aria-expanded={isFrame} onClick={() => onToggle?.(id)}>
          {content}
        </button>
      ) : href ? (
        <Link {...shared} href={href}>
          {content}
        </Link>
      ) : (
        <span {...shared}>{content}</span>
      )}
    </li>
  );
}
