// What the long-running commands are made of. Each part loads its code only when it starts.
import type { MonitoringSettings } from "../../../db/client/monitoring-settings.ts";
import type { Settings } from "../../../db/client/settings.ts";
import type { KubernetesSettings } from "../../executor/kubernetes/pods.ts";
import type { Logger } from "../../processes/log.ts";
import type { Executor } from "../../sdk/options.ts";

export interface PartContext extends Settings, MonitoringSettings {
  url: string;
  log: Logger;
}

export interface RunningPart {
  /** Resolves if the part has been told, through the database, to finish its work and end. */
  drainRequested?: Promise<void>;
  /** Lets work in hand end, for `graceMs` at most. It may be called again with less. */
  stop(graceMs?: number): Promise<void>;
}

export type Part = (context: PartContext) => Promise<RunningPart>;

export interface WorkerFlags {
  slots?: number;
  queues?: string[];
  executors?: Executor[];
  kubernetes?: KubernetesSettings;
}

export const schedulerPart: Part = async (context) => {
  const { startScheduler } = await import("../../scheduler/scheduler.ts");
  const scheduler = await startScheduler(context);
  let stopped: Promise<void> | undefined;
  return { stop: () => (stopped ??= scheduler.stop()) };
};

export function workerPart({ slots, queues, executors, kubernetes }: WorkerFlags): Part {
  return async (context) => {
    const { startWorker } = await import("../../executor/worker.ts");
    return startWorker({ ...context, slots, queues, executors, kubernetes });
  };
}
