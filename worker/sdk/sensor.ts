import type { Context } from "./context.ts";
import { toMilliseconds } from "./durations.ts";
import { defer, Ending, fail, skip } from "./endings.ts";
import { isPlainObject } from "./json.ts";
import { defineOperator, type Operator, type OperatorSpec } from "./operator.ts";
import type { OptionSpec } from "./option-specs.ts";
import type { Span } from "./options.ts";

export interface DeadlineOptions {
  /** Counts from the first try's start. Passing it fails the task with no retry. Default: 7 days. */
  timeout?: Span;
  /** Skip, and don't fail, on a timeout or `fail()`. */
  softFail?: boolean;
}

export interface SensorOptions extends DeadlineOptions {
  /** The time between checks. Default: 1 minute. */
  interval?: Span;
  /** Doubles the interval after each check. */
  exponentialBackoff?: boolean;
  /** The longest that backoff makes the interval. */
  maxWait?: Span;
  /** A check that throws is logged, and counts as not met. */
  silentFail?: boolean;
  /** Skip on any error or timeout. */
  neverFail?: boolean;
}

export const DEADLINE_OPTIONS = {
  timeout: { kind: "duration" },
  softFail: { kind: "boolean" },
} satisfies Record<keyof DeadlineOptions, OptionSpec>;

export const SENSOR_OPTIONS = {
  ...DEADLINE_OPTIONS,
  interval: { kind: "duration", knownAs: ["pokeInterval", "pollInterval"] },
  exponentialBackoff: { kind: "boolean" },
  maxWait: { kind: "duration" },
  silentFail: { kind: "boolean" },
  neverFail: { kind: "boolean" },
} satisfies Record<keyof SensorOptions, OptionSpec>;

const DEFAULT_TIMEOUT = { days: 7 };
const DEFAULT_INTERVAL = { minutes: 1 };

export type Met<Result> = Exclude<Result, false | null | undefined>;

/** Truth as in Python, so that "no files found" is false. */
export function isMet(result: unknown): boolean {
  return Array.isArray(result) || isPlainObject(result) ? Object.keys(result).length > 0 : Boolean(result);
}

/** Ends a wait that can't succeed. */
export function giveUp({ softFail }: DeadlineOptions, reason: string): never {
  return softFail ? skip(reason) : fail(reason);
}

/** In milliseconds, and negative once it has passed. */
export function untilDeadline(
  { timeout = DEFAULT_TIMEOUT }: DeadlineOptions,
  { now, firstStartedAt }: Context,
): number {
  return firstStartedAt.toMillis() + toMilliseconds(timeout) - now.toMillis();
}

/** The milliseconds until the deadline. Ends the task if it has passed. */
export function timeLeft(options: DeadlineOptions, context: Context, awaited?: string): number {
  const leftMs = untilDeadline(options, context);
  if (leftMs > 0) return leftMs;
  return giveUp(
    options,
    `The sensor timed out after ${toMilliseconds(options.timeout ?? DEFAULT_TIMEOUT) / 1000} s${awaited ? ` of waiting for ${awaited}` : ""}.`,
  );
}

async function checkOnce(options: SensorOptions, check: () => unknown): Promise<unknown> {
  try {
    return await check();
  } catch (error) {
    if (error instanceof Ending) {
      if (error.outcome.state === "failed" && options.softFail) skip(error.message);
      throw error;
    }
    if (!options.silentFail && !options.neverFail) throw error;
    console.error(error);
    return options.silentFail ? false : skip("the check failed, and neverFail is set.");
  }
}

/** Checks once, and defers until the next check unless the condition is met. */
export async function poll(given: SensorOptions, context: Context, check: () => unknown): Promise<unknown> {
  const options = { ...given, softFail: given.softFail || given.neverFail };
  const result = await checkOnce(options, check);
  if (isMet(result)) return result;

  const { checks = 0 } = (context.resume?.state ?? {}) as { checks?: number };
  let waitMs = toMilliseconds(options.interval ?? DEFAULT_INTERVAL);
  if (options.exponentialBackoff) {
    const longestMs = options.maxWait ? toMilliseconds(options.maxWait) : Infinity;
    waitMs = Math.min(Math.max(waitMs, 1) * 2 ** checks, longestMs);
  }
  const milliseconds = Math.min(waitMs, timeLeft(options, context));
  return defer({ delay: { milliseconds }, state: { checks: checks + 1 } });
}

export interface SensorSpec<Options, Result> extends Pick<
  OperatorSpec<Options, Result>,
  "name" | "options" | "validate"
> {
  /** Something true ends the wait, and is the task's XCom. */
  check(options: Options, context: Context): Result | Promise<Result>;
}

/** Makes a kind of sensor, which takes `interval`, `timeout` and the rest beside its own options. */
export function defineSensor<Options extends object, Result = boolean>(
  spec: SensorSpec<Options, Result>,
): Operator<Options & SensorOptions, Met<Result>> {
  return defineOperator({
    ...spec,
    options: { ...SENSOR_OPTIONS, ...spec.options },
    execute: (options: Options & SensorOptions, context) =>
      poll(options, context, () => spec.check(options, context)),
  } as OperatorSpec<Options & SensorOptions, Met<Result>>);
}
