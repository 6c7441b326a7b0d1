import type { ShapeName } from "./dags/shapes.ts";

export interface Contender {
  /** The milliseconds from the trigger to the last run's end. Throws unless every task ran exactly once. */
  time(shape: ShapeName): Promise<number>;
  stop(): Promise<void>;
}

export function assertAllRan(who: string, ran: number, expected: number): void {
  if (ran !== expected) throw new Error(`${who} recorded ${ran} finished tasks, and ${expected} were due`);
}
