import { checkWatchedStates, defer, skip, type WatchOptions } from "../../sdk/endings.ts";
import { defineOperator } from "../../sdk/operator.ts";
import type { Moment } from "../../sdk/schedule.ts";

export interface TriggerDagRunOptions {
  triggerDagId: string;
  triggerRunId?: string;
  conf?: Record<string, unknown>;
  /** Default: the moment of the trigger. */
  logicalDate?: Moment;
  /** Clear and rerun the run with that id, if there is one. */
  resetDagRun?: boolean;
  /** Skip this task if there is a run with that id. */
  skipWhenAlreadyExists?: boolean;
  /** Wait, in no slot, until the run reaches one of the states below. */
  waitForCompletion?: boolean;
  /** Default: success. */
  allowedStates?: readonly string[];
  /** Default: failed, unless that is allowed. */
  failedStates?: readonly string[];
}

function statesOf({ allowedStates, failedStates }: TriggerDagRunOptions): Omit<WatchOptions, "dagId"> {
  return {
    allowedStates,
    failedStates: failedStates ?? (allowedStates?.includes("failed") ? [] : ["failed"]),
  };
}

/** Starts a run of a DAG. Its XCom is the run's id. */
export const triggerDagRun = defineOperator<TriggerDagRunOptions, string>({
  name: "triggerDagRun",
  options: {
    triggerDagId: { kind: "text", required: true, namesDag: "triggers", knownAs: ["dagId"] },
    triggerRunId: { kind: "text", knownAs: ["runId"] },
    conf: { kind: "object" },
    logicalDate: { kind: "moment", knownAs: ["executionDate"] },
    resetDagRun: { kind: "boolean" },
    skipWhenAlreadyExists: { kind: "boolean" },
    waitForCompletion: { kind: "boolean", knownAs: ["wait"] },
    allowedStates: { kind: "texts" },
    failedStates: { kind: "texts" },
  },
  validate: (options) => checkWatchedStates(statesOf(options)),
  async execute(options, context) {
    const {
      triggerDagId: dagId,
      triggerRunId,
      conf,
      logicalDate,
      resetDagRun,
      skipWhenAlreadyExists,
    } = options;
    const event = context.resume?.event;
    if (event?.type === "watch") {
      if (event.outcome === "allowed") return event.runId;
      throw new Error(`Run "${event.runId}" of DAG "${dagId}" failed.`);
    }

    const ifExists = resetDagRun ? "clear" : skipWhenAlreadyExists ? "keep" : "fail";
    const { runId, existed } = await context.triggerRun({
      dagId,
      runId: triggerRunId,
      conf,
      logicalDate,
      ifExists,
      // A retry's templates may render another conf.
      key: "only",
    });
    if (existed && ifExists === "keep") skip(`DAG "${dagId}" already has the run "${runId}".`);
    console.log(`Triggered run "${runId}" of DAG "${dagId}".`);
    await context.xcomPush("trigger_run_id", runId);
    return options.waitForCompletion ? defer({ watch: { dagId, runId, ...statesOf(options) } }) : runId;
  },
});
