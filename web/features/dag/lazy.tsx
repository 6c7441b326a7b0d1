import type { ComponentType, ReactNode } from "react";
import { useLoad } from "@/data/query.ts";
import { Loaded } from "@/ui/feedback.tsx";

/** Loads a tab's code when it is first shown. `next/dynamic` would suspend, which React holds for at least 300 ms. */
function lazy<Props extends object>(
  name: string,
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  return function Lazy(props: Props): ReactNode {
    const query = useLoad(["code", name], load, { refreshMs: false });
    return <Loaded query={query}>{(Tab) => <Tab {...props} />}</Loaded>;
  };
}

export const TaskGraph = lazy("TaskGraph", async () => (await import("../graph/task-graph.tsx")).TaskGraph);
export const TrendsTab = lazy("TrendsTab", async () => (await import("../trends/trends-tab.tsx")).TrendsTab);
export const CalendarTab = lazy(
  "CalendarTab",
  async () => (await import("../calendar/calendar-tab.tsx")).CalendarTab,
);
export const SourceTab = lazy("SourceTab", async () => (await import("../source/source-tab.tsx")).SourceTab);
export const DocsTab = lazy("DocsTab", async () => (await import("../docs/docs-tab.tsx")).DocsTab);
