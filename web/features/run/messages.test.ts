import { expect, test, vi } from "vitest";
import { useT } from "./messages.ts";

const preferences = vi.hoisted(() => ({ locale: "en" }));
vi.mock("@/ui/preferences.tsx", () => ({ usePreferences: () => preferences }));

test.for(["en", "ja"])("in %s, no event of a callback is shown as another", (locale) => {
  preferences.locale = locale;
  const events = "success failure retry skip sla_miss late approval failure_email retry_email kill".split(
    " ",
  );
  const names = events.map((event) => useT()("event", { event }));
  expect(new Set([...names, ...events]).size).toBe(events.length * 2);
  expect(useT()("event", { event: "unheard_of" })).toBe("unheard_of");
});
