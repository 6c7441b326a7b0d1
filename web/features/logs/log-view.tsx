import { ActionIcon, type ActionIconProps, Button, Group, Paper, Text, Tooltip } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import {
  ChevronsDown,
  ChevronsUp,
  CircleX,
  Clock,
  Download,
  type LucideIcon,
  ScrollText,
  WrapText,
} from "lucide-react";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { type ReactNode, useCallback, useState } from "react";
import { useAction } from "@/data/mutation.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import type { InstanceIds } from "@/ui/paths.ts";
import { usePreferences, useStored } from "@/ui/preferences.tsx";
import { downloadLog } from "./download.ts";
import { type Anchor, LogLines } from "./log-lines.tsx";
import { LogSearch } from "./log-search.tsx";
import classes from "./log.module.css";
import { useT } from "./messages.ts";
import { type LoggedTry, useFailingLine, useLog, useMatches } from "./use-log.ts";

/** Which try is shown, and where in its log. */
export const logParameters = {
  try_number: parseAsInteger,
  line: parseAsInteger,
  search: parseAsString.withDefault(""),
};

/** Browsers cap an element's height, so a longer log scrolls a part at a time. */
const partLength = 250_000;

interface Props {
  ids: InstanceIds;
  attempt: LoggedTry;
}

/** One try's log. It opens at the linked line, or else at the error, or else at the end, which it follows. */
export function LogView({ ids, attempt }: Props): ReactNode {
  const t = useT();
  const { zone } = usePreferences();
  const { tryNumber } = attempt;
  const [address, setAddress] = useQueryStates(logParameters);
  const [isWrapped, setWrapped] = useStored("log.wrap", true);
  const [hasTimes, setTimes] = useStored("log.times", false);
  const [search] = useDebouncedValue(address.search, 150);
  const [log, store] = useLog(ids, attempt);
  const failing = useFailingLine(store, log, attempt);
  const { matches, isComplete } = useMatches(store, log, search);
  const download = useAction(() => downloadLog(store, ids, tryNumber, hasTimes));

  const [chosenMatch, setChosenMatch] = useState<number>();
  const position = Math.max(0, matches.indexOf(chosenMatch ?? 0));
  const current = matches[position] ?? address.line ?? undefined;
  // Until the reader moves, the view goes to whatever matters most.
  const [chosenAnchor, setAnchor] = useState<Anchor>();
  const wanted = chosenAnchor === undefined ? (current ?? failing ?? "end") : chosenAnchor;
  const anchor = typeof wanted === "number" ? Math.max(1, Math.min(wanted, log.count)) : wanted;

  const [part, setPart] = useState(0);
  const anchorPart =
    anchor && Math.floor(Math.max(0, (anchor === "end" ? log.count : anchor) - 1) / partLength);
  if (anchorPart !== null && anchorPart !== part) setPart(anchorPart);
  const first = (anchorPart ?? part) * partLength + 1;
  const last = Math.min(first + partLength - 1, log.count);

  const onLink = useCallback(
    (line: number) => {
      setAnchor(null);
      void setAddress({ try_number: tryNumber, line, search: null });
    },
    [setAddress, tryNumber],
  );

  function find(text: string, match?: number): void {
    void setAddress({ search: text });
    setChosenMatch(match);
    setAnchor(text ? undefined : null);
  }

  return (
    <Paper withBorder className={classes.frame}>
      <Group gap="xs" className={classes.bar}>
        <LogSearch
          value={address.search}
          onChange={find}
          position={position}
          count={matches.length}
          isComplete={isComplete && search === address.search}
          onMove={(next) => find(address.search, matches[next])}
        />
        <Text size="xs" c="dimmed" className="figures">
          {t("lines", { count: log.count })}
          {!attempt.endDate && ` · ${t("live")}`}
        </Text>
        <Group gap={2} ml="auto">
          {failing && (
            <Tool icon={CircleX} label={t("toFailure")} c="red" onClick={() => setAnchor(failing)} />
          )}
          <Tool icon={ChevronsUp} label={t("toStart")} onClick={() => setAnchor(1)} />
          <Tool icon={ChevronsDown} label={t("toEnd")} onClick={() => setAnchor("end")} />
          <Tool icon={WrapText} label={t("wrap")} isOn={isWrapped} onClick={() => setWrapped(!isWrapped)} />
          <Tool icon={Clock} label={t("timestamps")} isOn={hasTimes} onClick={() => setTimes(!hasTimes)} />
          <Tool
            icon={Download}
            label={t("download")}
            loading={download.isPending}
            onClick={() => download.mutate()}
          />
        </Group>
      </Group>
      {log.count > partLength && (
        <Group justify="center" gap="sm" className={classes.bar}>
          <Button
            size="compact-xs"
            variant="default"
            disabled={first === 1}
            onClick={() => setAnchor(first - 1)}
          >
            {t("earlier")}
          </Button>
          <Text size="xs">{t("part", { first, last })}</Text>
          <Button
            size="compact-xs"
            variant="default"
            disabled={last === log.count}
            onClick={() => setAnchor(last + 1)}
          >
            {t("later")}
          </Button>
        </Group>
      )}
      {log.error && (
        <Text role="alert" size="xs" c="red" className={classes.bar}>
          {log.error.message}
        </Text>
      )}
      <div className={classes.body}>
        {log.count === 0 ? (
          <EmptyState icon={ScrollText} title={t(attempt.endDate ? "empty" : "emptySoFar")} />
        ) : (
          <LogLines
            key={first}
            {...{ store, log, first, last, anchor, isWrapped, search, current, failing, tryNumber, onLink }}
            zone={hasTimes ? zone : undefined}
            onAnchor={setAnchor}
          />
        )}
      </div>
    </Paper>
  );
}

interface ToolProps extends ActionIconProps {
  icon: LucideIcon;
  label: string;
  /** Makes it a toggle. */
  isOn?: boolean;
  onClick: () => void;
}

function Tool({ icon: Icon, label, isOn, ...rest }: ToolProps): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} aria-pressed={isOn} variant={isOn ? "default" : "subtle"} {...rest}>
        <Icon size={15} />
      </ActionIcon>
    </Tooltip>
  );
}
