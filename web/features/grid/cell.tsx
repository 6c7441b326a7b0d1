import type { ReactNode } from "react";
import { useStateName } from "@/ui/messages.ts";
import { type State, stateIcons } from "@/ui/state.tsx";
import { byUrgency } from "../task-tree/states.ts";
import classes from "./grid.module.css";
import { useT } from "./messages.ts";

/** Success is a plain square and no state a hollow one, so that every glyph in the grid means something to look at. */
export function Glyph({ state }: { state: State }): ReactNode {
  const Icon = stateIcons[state];
  return state === "success" || state === "none" ? null : <Icon size={11} strokeWidth={3.5} />;
}

export function Legend(): ReactNode {
  const t = useT();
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
    </ul>
  );
}
