import { type ReactNode, useSyncExternalStore } from "react";
import { useT } from "./messages.ts";
import { usePreferences } from "./preferences.tsx";

function everySecond(listener: () => void): () => void {
  const timer = setInterval(listener, 1000);
  return () => clearInterval(timer);
}

/** The time, rounded down to a step. The component renders again at each step. */
export function useNow(stepMs = 1000): number {
  return useSyncExternalStore(everySecond, () => Math.floor(Date.now() / stepMs) * stepMs);
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** As 2031-01-31 09:00:00, which reads the same in both languages. */
export function formatTime(time: string | number, timeZone: string): string {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "medium", timeZone });
  formats.set(timeZone, format);
  return format.format(new Date(time));
}

const none = "–";

/** A moment in the chosen zone. */
export function Time({ value }: { value: string | null }): ReactNode {
  const { zone } = usePreferences();
  return value ? (
    <time dateTime={value} title={zone}>
      {formatTime(value, zone)}
    </time>
  ) : (
    none
  );
}

/** As "5 minutes ago", with the moment itself on hover. */
export function RelativeTime({ value }: { value: string | null }): ReactNode {
  const t = useT();
  const { locale, zone } = usePreferences();
  const now = useNow(5000);
  if (!value) return none;
  const minutes = (Date.parse(value) - now) / 60_000;
  const size = Math.abs(minutes);
  const [unit, length] =
    size < 90
      ? (["minute", 1] as const)
      : size < 36 * 60
        ? (["hour", 60] as const)
        : (["day", 1440] as const);
  const amount = Math.sign(minutes) * Math.max(1, Math.round(size / length));
  return (
    <time dateTime={value} title={`${formatTime(value, zone)} ${zone}`}>
      {minutes > -1 && minutes < 0.2
        ? t("justNow")
        : new Intl.RelativeTimeFormat(locale).format(amount, unit)}
    </time>
  );
}

/** Words a number of seconds by its two largest units. */
export function useFormatDuration(): (seconds: number) => string {
  const t = useT();
  return (seconds) => {
    const whole = (amount: number): string => String(Math.floor(amount));
    if (seconds < 1) return t("milliseconds", { n: whole(seconds * 1000) });
    if (seconds < 60)
      return t("seconds", { n: String(seconds < 10 ? Math.floor(seconds * 10) / 10 : Math.floor(seconds)) });
    if (seconds < 3600) return t("minutes", { n: whole(seconds / 60), rest: whole(seconds % 60) });
    if (seconds < 86_400) return t("hours", { n: whole(seconds / 3600), rest: whole((seconds / 60) % 60) });
    return t("days", { n: whole(seconds / 86_400), rest: whole((seconds / 3600) % 24) });
  };
}

/** With `since` and no `seconds`, it counts up. */
export function Duration({ seconds, since }: { seconds: number | null; since?: string | null }): ReactNode {
  const format = useFormatDuration();
  if (seconds === null) return since ? <Elapsed since={since} /> : none;
  return <span className="figures">{format(seconds)}</span>;
}

function Elapsed({ since }: { since: string }): ReactNode {
  return <Duration seconds={Math.max(1, Math.round((useNow() - Date.parse(since)) / 1000))} />;
}
