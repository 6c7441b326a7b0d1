import type { Workload } from "./workload.ts";

const first = new Date("2020-01-01T00:00:00Z");

/** A DAG to backfill. Its schedule has ended, so it makes no runs of its own. */
export const hourly: Workload = {
  dagId: "hourly",
  form: "chain",
  runs: 16,
  tasks: 3,
  dagOptions: { schedule: "@hourly", startDate: first.toISOString(), endDate: "2025-01-01" },
};

/** The bounds of a backfill of so many runs. */
export function hoursFor(runs: number): [from: string, to: string] {
  return [first.toISOString(), new Date(first.getTime() + (runs - 1) * 3_600_000).toISOString()];
}
