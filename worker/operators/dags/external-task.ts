import type { DateTime } from "luxon";
import type { Context } from "../../sdk/context.ts";
import { checkWatchedStates, defer, skip, type WatchOptions } from "../../sdk/endings.ts";
import { defineOperator } from "../../sdk/operator.ts";
import type { Span } from "../../sdk/options.ts";
import type { Moment } from "../../sdk/schedule.ts";
import { readMoment } from "../../sdk/schedule/moments.ts";
import { DEADLINE_OPTIONS, giveUp, timeLeft, untilDeadline, type DeadlineOptions } from "../../sdk/sensor.ts";

type Dates = Moment | readonly Moment[];

export interface ExternalTaskSensorOptions extends DeadlineOptions {
  externalDagId: string;
  /** With no task and no group, it waits for the run itself. */
  externalTaskId?: string;
  externalTaskIds?: readonly string[];
  /** Stands for all the tasks in the group. */
  externalTaskGroupId?: string;
  /** Default: success. */
  allowedStates?: readonly string[];
  /** States that fail this task at once. Default: none, so it waits for a failed task to be cleared. */
  failedStates?: readonly string[];
  skippedStates?: readonly string[];
  /** How much earlier the other run's logical date is. Default: they are the same. */
  executionDelta?: Span;
  /** The logical dates of the runs to wait for. */
  executionDateFn?: (logicalDate: DateTime, context: Context) => Dates | Promise<Dates>;
}

function watchFor(options: ExternalTaskSensorOptions): WatchOptions {
  const { externalDagId, externalTaskId, externalTaskIds, allowedStates, failedStates, skippedStates } =
    options;
  const taskIds = externalTaskId ?? externalTaskIds;
  return {
    dagId: externalDagId,
    taskIds: taskIds == null ? undefined : [taskIds].flat(),
    allowedStates,
    failedStates,
    skippedStates,
  };
}

async function datesFor(
  { executionDelta, executionDateFn }: ExternalTaskSensorOptions,
  context: Context,
): Promise<string[]> {
  const { logicalDate, timezone } = context;
  const dates = executionDateFn
    ? await executionDateFn(logicalDate, context)
    : logicalDate.setZone(timezone).minus(executionDelta ?? 0);
  return [dates].flat().map((date) => readMoment("The result of executionDateFn,", date, timezone));
}

/** Waits for another DAG's run, or for tasks in it. Their change of state wakes it: nothing polls. */
export const externalTaskSensor = defineOperator<ExternalTaskSensorOptions>({
  name: "externalTaskSensor",
  options: {
    ...DEADLINE_OPTIONS,
    externalDagId: { kind: "text", required: true, namesDag: "awaits" },
    externalTaskId: { kind: "text" },
    externalTaskIds: { kind: "texts" },
    externalTaskGroupId: { kind: "text" },
    allowedStates: { kind: "texts" },
    failedStates: { kind: "texts" },
    skippedStates: { kind: "texts" },
    executionDelta: { kind: "offset" },
    executionDateFn: { kind: "function" },
  },
  validate(options) {
    if (options.executionDelta && options.executionDateFn)
      throw new Error("give executionDelta or executionDateFn, not both.");
    const { externalTaskId, externalTaskIds, externalTaskGroupId } = options;
    if ([externalTaskId, externalTaskIds, externalTaskGroupId].filter(Boolean).length > 1)
      throw new Error("give only one of externalTaskId, externalTaskIds and externalTaskGroupId.");
    checkWatchedStates({ ...watchFor(options), ...(externalTaskGroupId && { taskIds: [] }) });
  },
  async execute(options, context) {
    const { resume } = context;
    const watch = watchFor(options);
    if (options.externalTaskGroupId)
      watch.taskIds = await context.taskIdsInGroup(watch.dagId, options.externalTaskGroupId);
    let dates = (resume?.state as string[] | undefined) ?? (await datesFor(options, context));
    if (resume?.event.type === "watch") {
      const { outcome, runId } = resume.event;
      const subject = `${watch.taskIds ? `${watch.taskIds.join(" or ")} in ` : ""}run "${runId}" of DAG "${watch.dagId}"`;
      if (outcome === "failed") giveUp(options, `${subject} reached one of the failedStates.`);
      if (outcome === "skipped") skip(`${subject} reached one of the skippedStates.`);
      dates = dates.slice(1);
    }
    if (dates.length === 0) return;
    const awaited = `${watch.taskIds ? `${watch.taskIds.join(" and ")} in ` : ""}a run of DAG "${watch.dagId}" with the logical date ${dates[0]}`;
    // A try that starts after the deadline still looks once.
    const milliseconds =
      resume?.event.type === "time"
        ? timeLeft(options, context, awaited)
        : Math.max(untilDeadline(options, context), 0);
    defer({ watch: { ...watch, logicalDate: dates[0] }, delay: { milliseconds }, state: dates });
  },
});
