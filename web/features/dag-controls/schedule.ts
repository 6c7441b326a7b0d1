import cronstrue from "cronstrue";
import "cronstrue/locales/ja";
import { type Locale, usePreferences } from "@/ui/preferences.tsx";
import { useT } from "./messages.ts";

type T = ReturnType<typeof useT>;

const presets = ["@once", "@hourly", "@daily", "@weekly", "@monthly", "@quarterly", "@yearly"] as const;
const aliases: Record<string, string> = { "@midnight": "@daily", "@annually": "@yearly" };

const weekdays = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/** The usual shapes, which cronstrue words stiffly, above all in Japanese. */
function commonCronInWords(text: string, t: T, locale: Locale): string | undefined {
  const [, minutes, hour = "", day = "", weekday = ""] =
    /^(\d+) (\d+|\*) (\d+|\*) \* (\S+)$/.exec(text.toLowerCase()) ?? [];
  if (!minutes) return undefined;
  const minute = minutes.padStart(2, "0");
  if (hour === "*") return day === "*" && weekday === "*" ? t("hourlyAt", { minute }) : undefined;
  const time = `${hour.padStart(2, "0")}:${minute}`;
  if (weekday === "*") return day === "*" ? t("dailyAt", { time }) : t("monthlyAt", { day, time });
  if (day !== "*") return undefined;
  if (weekday === "1-5" || weekday === "mon-fri") return t("weekdaysAt", { time });
  const number = /^[0-7]$/.test(weekday) ? Number(weekday) : weekdays.indexOf(weekday);
  if (number < 0) return undefined;
  // 2023 began on a Sunday.
  return t("weeklyAt", {
    day: new Date(2023, 0, 1 + number).toLocaleDateString(locale, { weekday: "long" }),
    time,
  });
}

function cronInWords(text: string, t: T, locale: Locale): string {
  const preset = presets.find((name) => name === text || name === aliases[text]);
  if (preset) return t(preset);

  const common = commonCronInWords(text, t, locale);
  if (common) return common;

  // Our seconds come last and our last Friday is L5. cronstrue wants them first, and 5L.
  const fields = text.replace(/\bL(\d)/gi, "$1L").split(/\s+/);
  try {
    return cronstrue.toString([...fields.slice(5), ...fields.slice(0, 5)].join(" "), {
      locale,
      use24HourTimeFormat: true,
    });
  } catch {
    // A custom timetable's summary is in its author's words already.
    return text;
  }
}

function businessDaysInWords(text: string, t: T, locale: Locale): string | undefined {
  const [, crons = "", isLast, places, shift, calendar = ""] =
    /^(.+?)(?: on business days| on the (last) business day of the month| on business day (.+?) of the month|, or the business day (before|after)) \((.+)\)$/.exec(
      text,
    ) ?? [];
  if (!crons) return undefined;
  // Beside its days, a daily cron text says only the time.
  const [, minute, hour] = (!shift && /^(\d+) (\d+) \* \* \*$/.exec(crons)) || [];
  const times = hour
    ? `${hour.padStart(2, "0")}:${minute!.padStart(2, "0")}`
    : timesInWords(crons, t, locale);
  if (shift) return t("shifted", { times, shift, calendar });
  if (places) return t("nthBusinessDay", { times, places: places.replace("last", t("last")), calendar });
  return t(isLast ? "lastBusinessDay" : "businessDays", { times, calendar });
}

function timesInWords(text: string, t: T, locale: Locale): string {
  const business = businessDaysInWords(text, t, locale);
  if (business) return business;
  const [, count] = /^(\d+) dates?$/.exec(text) ?? [];
  if (count) return t("dates", { count: Number(count) });
  if (/^every \d/.test(text)) {
    const length = text
      .slice("every ".length)
      .replace(
        /([\d,.]*\d) (year|month|week|day|hour|minute|second|millisecond)s?/g,
        (_, amount: string, unit: string) =>
          Number(amount.replaceAll(",", "")).toLocaleString(locale, {
            style: "unit",
            unit,
            unitDisplay: "long",
          }),
      );
    return t("every", { length });
  }
  return text
    .split(" | ")
    .map((cron) => cronInWords(cron, t, locale))
    .join(" / ");
}

/** Words the summary that worker/sdk/schedule writes for a DAG. */
export function useScheduleInWords(): (schedule: string | null) => string {
  const t = useT();
  const { locale } = usePreferences();
  return (schedule) => {
    if (schedule === null) return t("manual");
    const [times, assets] = schedule.split(/(?:^|, or )assets: /);
    return [times && timesInWords(times, t, locale), assets && t("assets", { assets })]
      .filter(Boolean)
      .join(" / ");
  };
}
