// What the workload asks of Millrace, and so what the checker holds it to.

export const pools = { narrow: 3, wide: 4 };

/** A task counts itself against one of these as `name`, or as `name/share` where each share has that much. */
export const capacities = { ...pools, dag: 5, task: 2, taskInRun: 2, runs: 2, group: 3, key: 1, runKey: 1 };

/** Of the task with this id. */
export const rate = { taskId: "rated", starts: 3, perMs: 1000 };

export const intervalSeconds = { every_interval: 2, latest_interval: 3 };

/** Every other task succeeds in the end. */
export const finalStates: Record<string, string> = { doomed: "failed", never: "upstream_failed" };

/** Tasks that have onSuccess, onRetry and onFailure. Every DAG has onSuccess and onFailure. */
export const tasksWithCallbacks = ["flaky", "doomed", "slow", "total"];

export const plannedError = "This failure is part of the workload";
