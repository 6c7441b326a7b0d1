import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export type StopSignal = (typeof SIGNALS)[number];

let current: ((signal: StopSignal) => void) | undefined;

/** Decides what the signals that ask for an end do from now on, in place of any earlier handler. */
export function onStopSignal(handler: (signal: StopSignal) => void): void {
  if (!current) for (const signal of SIGNALS) process.on(signal, () => current?.(signal));
  current = handler;
}

/** Unlike death by the signal, this runs the exit hooks, one of which stops a cluster that we started. */
export function exitForSignal(signal: StopSignal): never {
  process.exit(128 + constants.signals[signal]);
}
