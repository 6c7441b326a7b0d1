import type { LucideIcon } from "lucide-react";

export interface GraphNode {
  id: string;
  label: string;
  /** A second, quieter line. */
  detail?: string;
  /** Shown on hover, in place of the label. */
  title?: string;
  icon?: LucideIcon;
  /** A run's or a task's state. Leave it out for what has none. */
  state?: string | null;
  href?: string;
  /** The node that is drawn as a frame around this one. */
  parentId?: string | null;
  /** Clicking it calls the graph's `onToggle`. It counts as open while it has nodes in it. */
  isGroup?: boolean;
  /** Drawn as a pile, for what stands for many. */
  isStacked?: boolean;
  /** Drawn in the colour of a warning, for what a person has stopped. */
  isFlagged?: boolean;
}

export interface GraphEdge {
  from: string;
  to: string;
  label?: string | null;
  isDashed?: boolean;
}
