import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { type Locale, usePreferences } from "@/ui/preferences.tsx";
import { formatTime, useNow } from "@/ui/time.tsx";
import { Tag } from "../admin/cells.tsx";
import { useT } from "./messages.ts";
import type { Calendar } from "./query.ts";

const weekdayOf = (day: string, locale: Locale): string =>
  new Date(day).toLocaleDateString(locale, { weekday: "short", timeZone: "UTC" });

/** Monday is 1, as in the January of 2024. */
export const weekdayName = (number: number | null, locale: Locale): string =>
  weekdayOf(`2024-01-0${number}`, locale);

export function useToday(): string {
  return formatTime(useNow(60_000), usePreferences().zone).slice(0, 10);
}

export function Day({ day }: { day: string }): ReactNode {
  const { locale } = usePreferences();
  return (
    <time dateTime={day}>
      {day}{" "}
      <Text span c="dimmed">
        {weekdayOf(day, locale)}
      </Text>
    </time>
  );
}

export function Weekend({ calendar: { weekend } }: { calendar: Calendar }): ReactNode {
  const t = useT();
  const { locale } = usePreferences();
  return (
    weekend.map((number) => weekdayName(number, locale)).join(locale === "ja" ? "・" : ", ") || t("noWeekend")
  );
}

/** The default of the health check. */
const fewDays = 60;

export function Reach({ calendar: { coversUntil } }: { calendar: Calendar }): ReactNode {
  const t = useT();
  const today = useToday();
  if (coversUntil === null) return t("noBound");
  const count = (Date.parse(coversUntil) - Date.parse(today)) / 86_400_000;
  return (
    <Group gap="2px 6px">
      <time dateTime={coversUntil}>{coversUntil}</time>
      {count < 0 ? (
        <Tag color="red">{t("ranOut")}</Tag>
      ) : (
        count < fewDays && <Tag color="var(--warning)">{t("daysLeft", { count })}</Tag>
      )}
    </Group>
  );
}

export function Followers({
  calendar: { dagIds },
  most = Infinity,
}: {
  calendar: Calendar;
  most?: number;
}): ReactNode {
  const t = useT();
  if (dagIds.length === 0) return "–";
  return (
    <Group gap="0 10px">
      {dagIds.slice(0, most).map((dagId) => (
        <TextLink key={dagId} href={`${paths.dag(dagId!)}?tab=plan`}>
          {dagId}
        </TextLink>
      ))}
      {dagIds.length > most && <Text c="dimmed">{t("more", { count: dagIds.length - most })}</Text>}
    </Group>
  );
}
