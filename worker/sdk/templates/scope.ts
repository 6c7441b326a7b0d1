import type { DateTime } from "luxon";
import type { Questions } from "../attempt.ts";
import type { Moment } from "../schedule.ts";
import type { SqlDialect } from "../sql-tokens.ts";

/** What one attempt of a task offers to its templates. Lookups run only when a template asks. */
export interface TemplateScope {
  dagId: string;
  taskId: string;
  runId: string;
  runType: string;
  mapIndex: number;
  tryNumber: number;
  owner: string;
  logUrl?: string;
  /** In UTC, like the interval's bounds. */
  logicalDate: DateTime;
  dataIntervalStart: DateTime;
  dataIntervalEnd: DateTime;
  /** The DAG's zone, for `local_ds`. */
  timezone: string;
  params: Record<string, unknown>;
  conf: Record<string, unknown>;
  variable(key: string): Promise<string | undefined>;
  connection(connId: string): Promise<Questions["connection"]["answer"]["connection"]>;
  /** Undefined when there is none. A mapped task gives its list unless `mapIndex` is given. */
  xcomPull(
    taskId: string,
    key?: string,
    options?: { mapIndex?: number; dagId?: string; includePriorDates?: boolean },
  ): Promise<unknown>;
  xcomPush(key: string, value: unknown): Promise<void>;
  isBusinessDay(calendar: string, day: Moment): Promise<boolean>;
  addBusinessDays(calendar: string, day: Moment, days: number): Promise<string>;
  /** The run behind `prev_*_success`. */
  previousSuccess(): Promise<
    | { dataIntervalStart: DateTime; dataIntervalEnd: DateTime; startDate: DateTime; endDate: DateTime }
    | undefined
  >;
  /** The events behind `triggering_asset_events`. */
  assetEvents(): Promise<{ uri: string; extra: unknown; timestamp: DateTime }[]>;
  /** The DAG's `userDefinedMacros`: values or functions, which may be async. */
  macros: Record<string, unknown>;
  filters: Record<string, (...args: never[]) => unknown>;
}

/** The language that the rendered text is read in, which decides how values are written into it. */
export type TemplateTarget = "text" | "bash" | SqlDialect;
