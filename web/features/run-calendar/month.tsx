import { MoveRight } from "lucide-react";
import { type DateTime, Info } from "luxon";
import type { ReactNode } from "react";
import { usePreferences } from "@/ui/preferences.tsx";
import { stateColor, stateIcons } from "@/ui/state.tsx";
import { useT as usePlanT } from "../plan/messages.ts";
import type { PlannedRun } from "../plan/planned-run.tsx";
import { useTallyInWords } from "../task-tree/messages.ts";
import type { Tally } from "../task-tree/states.ts";
import classes from "./calendar.module.css";

export interface Day {
  tally?: Tally;
  planned: PlannedRun[];
}

interface Props {
  first: DateTime;
  /** By date, as are the rest: 2031-01-31. */
  days: Map<string, Day>;
  today: string;
  chosen: string;
  onChoose: (date: string) => void;
}

export function Month({ first, days, today, chosen, onChoose }: Props): ReactNode {
  const planT = usePlanT();
  const inWords = useTallyInWords();
  const { locale } = usePreferences();
  const prefix = first.toFormat("yyyy-MM-");
  return (
    <div className={classes.month}>
      <h3>{Info.months("long", { locale })[first.month - 1]}</h3>
      {Info.weekdays("narrow", { locale }).map((name, position) => (
        <small key={position} aria-hidden>
          {name}
        </small>
      ))}
      {Array.from({ length: first.daysInMonth ?? 0 }, (_, position) => {
        const date = prefix + String(position + 1).padStart(2, "0");
        const style = { gridColumnStart: position === 0 ? first.weekday : undefined };
        const current = date === today ? "date" : undefined;
        const { tally, planned = [] } = days.get(date) ?? {};
        if (!days.has(date)) {
          return (
            <span key={date} style={style} aria-current={current}>
              {position + 1}
            </span>
          );
        }
        const byState = Map.groupBy(planned, ({ state }) => state);
        const words = [
          tally && inWords(tally),
          ...[...byState].map(([state, runs]) => `${planT("stateName", { state })} ${runs.length}`),
        ];
        const label = `${date}: ${words.filter(Boolean).join(", ")}`;
        const Icon = tally
          ? stateIcons[tally.state]
          : byState.has("skipped")
            ? stateIcons.skipped
            : byState.has("moved") && MoveRight;
        return (
          <button
            key={date}
            type="button"
            title={label}
            aria-label={label}
            aria-current={current}
            aria-pressed={date === chosen}
            data-state={tally?.state}
            data-planned={planned.length > 0 || undefined}
            data-dropped={(!tally && byState.size === 1 && byState.has("skipped")) || undefined}
            style={{ ...style, color: tally && stateColor(tally.state) }}
            onClick={() => onChoose(date)}
          >
            {position + 1}
            {Icon && <Icon size={9} strokeWidth={4} />}
          </button>
        );
      })}
    </div>
  );
}
