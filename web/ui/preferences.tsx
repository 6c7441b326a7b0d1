import { useLocalStorage } from "@mantine/hooks";
import { createContext, type ReactNode, use, useEffect, useMemo } from "react";

export type Locale = "en" | "ja";

interface Preferences {
  locale: Locale;
  /** An IANA name. */
  zone: string;
  setLocale: (locale: Locale) => void;
  setZone: (zone: string) => void;
}

const Context = createContext<Preferences | null>(null);

export function browserZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** A choice that this browser remembers, and that its other tabs follow. */
export function useStored<Value>(name: string, defaultValue: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useLocalStorage({
    key: `millrace.${name}`,
    defaultValue,
    getInitialValueInEffect: false,
  });
  return [value, setValue];
}

export function PreferencesProvider({ children }: { children: ReactNode }): ReactNode {
  // Null follows the browser.
  const [chosenLocale, setLocale] = useStored<Locale | null>("locale", null);
  const [chosenZone, setZone] = useStored<string | null>("zone", null);
  const locale = chosenLocale ?? (navigator.language.startsWith("ja") ? "ja" : "en");
  const zone = chosenZone ?? browserZone();
  useEffect(() => {
    document.documentElement.lang = locale;
  }, [locale]);
  const value = useMemo(() => ({ locale, zone, setLocale, setZone }), [locale, zone, setLocale, setZone]);
  return <Context value={value}>{children}</Context>;
}

export function usePreferences(): Preferences {
  const preferences = use(Context);
  if (!preferences) throw new Error("usePreferences needs a PreferencesProvider");
  return preferences;
}
