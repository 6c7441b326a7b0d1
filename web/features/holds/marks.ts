import { Pause, SkipForward } from "lucide-react";
import type { RunStates } from "../task-tree/states.ts";
import type { Item } from "../task-tree/tree.ts";
import { isWaiting } from "../waiting/query.ts";
import type { HoldAction, HoldFinder } from "./query.ts";

export const holdActions = ["hold", "skip"] as const;
export const holdIcons = { hold: Pause, skip: SkipForward };

/** How a task, or any in a group, is stopped while it waits. Without a run, how it is stopped in every run. */
export function holdMarkOf(
  item: Item,
  find: HoldFinder,
  run?: { runId: string; states: RunStates },
): HoldAction | undefined {
  let mark: HoldAction | undefined;
  for (const taskId of item.taskIds) {
    const hold = find(run?.runId ?? null, taskId);
    if (!hold) continue;
    const tally = run?.states.get(taskId);
    if (run && !(tally && [...(tally.counts?.keys() ?? [tally.state])].some(isWaiting))) continue;
    if (hold.action === "hold") return "hold";
    mark = "skip";
  }
  return mark;
}
