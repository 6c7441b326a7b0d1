import {
  ArrowUpFromLine,
  Check,
  ChevronsRight,
  CircleDashed,
  Ellipsis,
  Hourglass,
  type LucideIcon,
  LoaderCircle,
  RefreshCw,
  RotateCcw,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import { useStateName } from "./messages.ts";
import classes from "./state.module.css";

export const stateIcons = {
  none: CircleDashed,
  queued: Ellipsis,
  running: LoaderCircle,
  deferred: Hourglass,
  up_for_retry: RotateCcw,
  restarting: RefreshCw,
  success: Check,
  failed: X,
  upstream_failed: ArrowUpFromLine,
  skipped: ChevronsRight,
} satisfies Record<string, LucideIcon>;

export type State = keyof typeof stateIcons;

/** The API gives a run's or a task's state as text, and null for a task that has none yet. */
export function stateOf(text: string | null): State {
  return text !== null && text in stateIcons ? (text as State) : "none";
}

export function stateColor(state: string | null): string {
  return `var(--state-${stateOf(state)})`;
}

/** A state as a small square. Its glyph and its label say what the colour says. */
export function StateMark({ state, size = 18 }: { state: string | null; size?: number }): ReactNode {
  const known = stateOf(state);
  const name = useStateName()(known);
  const Icon = stateIcons[known];
  return (
    <span
      role="img"
      aria-label={name}
      title={name}
      className={classes.mark}
      style={{ color: stateColor(state), width: size, height: size }}
    >
      <Icon size={size * 0.68} strokeWidth={3} />
    </span>
  );
}

export function StateBadge({ state }: { state: string | null }): ReactNode {
  const known = stateOf(state);
  const name = useStateName()(known);
  const Icon = stateIcons[known];
  return (
    <span className={classes.badge} style={{ color: stateColor(state) }}>
      <Icon size={12} strokeWidth={3} />
      {name}
    </span>
  );
}
