import { setTimeout as sleep } from "node:timers/promises";
import {
  type Context,
  context,
  type DagCallbackContext,
  task,
  type TaskDefinition,
  type TaskOptions,
} from "millrace";
import { now, type Stamp, write } from "./record.ts";
import { tasksWithCallbacks } from "./rules.ts";

type Inputs = (Stamp | Stamp[])[];

export interface Step {
  /** What it needs of each limit, said apart from the options that ask Millrace for it. */
  takes?: (context: Context) => Record<string, number>;
  work?: (stamp: Stamp) => unknown;
}

function stampOf({ dagId, runId, taskId, mapIndex, tryNumber }: Context | DagCallbackContext): Stamp {
  return { dagId, runId, taskId: taskId ?? "", mapIndex, tryNumber };
}

export function recordCallback(called: Context & { event: string }): void;
export function recordCallback(called: DagCallbackContext): void;
export function recordCallback(called: (Context & { event: string }) | DagCallbackContext): void {
  write(stampOf(called), { event: "callback", name: called.event });
}

export async function recorded(inputs: Inputs, { takes, work }: Step = {}): Promise<Stamp> {
  const stamp = stampOf(context());
  write(stamp, {
    event: "start",
    inputs: inputs.flat(),
    takes: takes?.(context()) ?? {},
    workerPid: process.ppid,
    clockErrorMs: Math.round(Date.now() - now()),
  });
  try {
    await work?.(stamp);
  } catch (error) {
    write(stamp, { event: "throw" });
    throw error;
  }
  write(stamp, { event: "return" });
  return stamp;
}

/** A task that writes down what it does, and returns its stamp. */
export function step(id: string, what: Step = {}, options: TaskOptions = {}): TaskDefinition<Inputs, Stamp> {
  const callbacks = { onSuccess: recordCallback, onRetry: recordCallback, onFailure: recordCallback };
  return task(id, (...inputs: Inputs) => recorded(inputs, what), {
    ...options,
    ...(tasksWithCallbacks.includes(id) && callbacks),
  });
}

/** Makes a list to map over, as long as the run's conf says. */
export function split(): TaskDefinition<[], Stamp[]> {
  return task("split", async () => Array<Stamp>(Number(context().conf.width)).fill(await recorded([])));
}

/** Holds its slots for long enough to meet others. */
export function linger(): Promise<void> {
  return sleep(Number(context().conf.lingerMs));
}
