import { lazy } from "@/ui/lazy.tsx";

export const TaskGraph = lazy("TaskGraph", async () => (await import("../graph/task-graph.tsx")).TaskGraph);
export const TrendsTab = lazy("TrendsTab", async () => (await import("../trends/trends-tab.tsx")).TrendsTab);
export const CalendarTab = lazy(
  "CalendarTab",
  async () => (await import("../run-calendar/calendar-tab.tsx")).CalendarTab,
);
export const PlanTab = lazy("PlanTab", async () => (await import("../plan/plan-tab.tsx")).PlanTab);
export const SourceTab = lazy("SourceTab", async () => (await import("../source/source-tab.tsx")).SourceTab);
export const DocsTab = lazy("DocsTab", async () => (await import("../docs/docs-tab.tsx")).DocsTab);
