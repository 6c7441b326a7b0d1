import type { ReactNode } from "react";
import { useStateName } from "@/ui/messages.ts";
import { type State, stateIcons } from "@/ui/state.tsx";
import { holdActions, holdIcons } from "../holds/marks.ts";
import { useT as useHoldT } from "../holds/messages.ts";
import type { HoldAction } from "../holds/query.ts";
import { byUrgency } from "../task-tree/states.ts";
import classes from "./grid.module.css";
import { useT } from "./messages.ts";

/** Success is a plain square and no state a hollow one, so that every glyph in the grid means something to look at. */
export function Glyph({ state, hold }: { state: State; hold?: HoldAction }): ReactNode {
  const Icon = hold ? holdIcons[hold] : stateIcons[state];
  if (hold) return <Icon size={10} fill="currentColor" />;
  return state === "success" || state === "none" ? null : <Icon size={11} strokeWidth={3.5} />;
}

export function Legend(): ReactNode {
  const t = useT();
  const holdT = useHoldT();
  const stateName = useStateName();
  return (
    <ul className={classes.legend} aria-label={t("legend")}>
      {byUrgency.map((state) => (
        <li key={state}>
          <span className={classes.square} data-state={state}>
            <Glyph state={state} />
          </span>
          {stateName(state)}
        </li>
      ))}
      {holdActions.map((action) => (
        <li key={action}>
          <span className={classes.square} data-state="none" data-hold={action}>
            <Glyph state="none" hold={action} />
          </span>
          {holdT("mark", { action })}
        </li>
      ))}
    </ul>
  );
}
