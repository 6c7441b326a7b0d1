import type { Instance } from "./dags/record.ts";

/** The guarantees of docs/guarantees.md. */
export type Guarantee =
  "runs" | "dependencies" | "limit" | "once" | "fencing" | "tries" | "callbacks" | "counters" | "processes";

export interface Violation {
  guarantee: Guarantee;
  message: string;
}

export interface Fault {
  kind: string;
  /** A service's name, "database" or "psql". */
  target: string;
  /** Of the service, when the fault began. */
  pid?: number;
  from: number;
  to: number;
}

export interface Trigger {
  dagId: string;
  ticket: number;
  /** Absent if no answer came, so that it may or may not have been accepted. */
  runId?: string;
}

export interface Clear {
  dagId: string;
  runId: string;
  from: number;
  /** Both are absent if no answer came. */
  to?: number;
  touched?: (Instance & { state: string | null })[];
}

/** What the chaos run did and saw, on the clock of the tasks' record. */
export class Journal {
  readonly faults: Fault[] = [];
  readonly triggers: Trigger[] = [];
  readonly clears: Clear[] = [];
  /** When the release of a held task was first asked for, by run id. */
  readonly releasedFrom: Record<string, number> = {};
  readonly serviceByPid: Record<number, string> = {};
  readonly violations: Violation[] = [];
  recounts = 0;

  violate(guarantee: Guarantee, message: string): void {
    if (!this.violations.some((known) => known.message === message))
      this.violations.push({ guarantee, message });
  }
}
