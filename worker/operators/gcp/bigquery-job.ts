// Runs one BigQuery job for a task, however often the task is deferred, lost or tried again.
//
// A task instance's jobs are numbered, and BigQuery refuses an id that is taken. So a try goes through the numbers
// until it finds a job that is its own, or starts one. No crash can fall between starting a job and remembering it.
import { hash } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { connectionError, type Context, defer, type Span, toMilliseconds } from "../../index.ts";
import { DEFAULT_CONNECTION, type GcpAccess } from "./access.ts";
import {
  type BigQueryAccess,
  type BigQueryHook,
  bigQueryHook,
  type Job,
  type JobConfiguration,
  type JobReference,
} from "./bigquery-hook.ts";

export interface JobOptions extends BigQueryAccess {
  /** The start of the job's id. Default: `millrace_DAG_TASK`. */
  jobId?: string;
  /** How long to wait in the slot before deferring. Default: 1 minute. */
  deferAfter?: Span;
  /** The time between checks while deferred. Default: 15 seconds. */
  pollInterval?: Span;
}

type DeferredJob = JobReference & GcpAccess;

const LONGEST_PAUSE_MS = 5000;

function digest(value: unknown): string {
  return hash("sha256", JSON.stringify(value)).slice(0, 24);
}

function labelOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\w-]/g, "_")
    .slice(0, 63);
}

function wasCutShort({ status, configuration }: Job, tryNumber: number): boolean {
  return status.errorResult !== undefined && configuration.labels?.["millrace-try"] !== String(tryNumber);
}

async function findOrStart(
  hook: BigQueryHook,
  given: JobConfiguration,
  options: JobOptions,
  context: Context,
): Promise<Job> {
  const { dagId, runId, taskId, mapIndex, tryNumber, jobKey } = context;
  const start = (options.jobId ?? `millrace_${dagId}_${taskId}`).replace(/[^\w-]/g, "_").slice(0, 900);
  const labels = {
    "millrace-dag": labelOf(dagId),
    "millrace-task": labelOf(taskId),
    ...given.labels,
    "millrace-key": jobKey,
    "millrace-try": String(tryNumber),
    "millrace-work": digest(given),
  };

  for (let number = 1; ; number++) {
    const jobId = `${start}_${digest([dagId, runId, taskId, mapIndex])}_${number}`;
    const job = await hook.insertJob(jobId, { ...given, labels });
    const found = job.configuration.labels;
    if (given.dryRun || (found?.["millrace-key"] === jobKey && !wasCutShort(job, tryNumber))) return job;
    // From before a clear. With other work it could as well be another installation's, so that is left alone.
    if (job.status.state !== "DONE" && found?.["millrace-work"] === labels["millrace-work"]) {
      console.log(`Cancelling the job ${jobId}, which is from before this task was cleared.`);
      await hook.cancelJob(job.jobReference);
    }
  }
}

function failureOf({ jobReference, status }: Job, connId = DEFAULT_CONNECTION): Error {
  const messages = new Set(
    [status.errorResult, ...(status.errors ?? []).slice(0, 5)].map((one) => one?.message),
  );
  const cause = `${status.errorResult?.reason}: ${[...messages].join(" ")}`;
  return connectionError(connId, `finish the BigQuery job ${jobReference.jobId}`, cause);
}

/** Gives the job once it has succeeded. */
export async function runJob(
  configuration: JobConfiguration,
  options: JobOptions,
  context: Context,
): Promise<Job> {
  const {
    gcpConnId,
    impersonationChain,
    deferAfter = { minutes: 1 },
    pollInterval = { seconds: 15 },
  } = options;
  const { resume, signal, tryNumber } = context;
  // A request that is under way at a kill must end, or the job that it starts could not be cancelled.
  const hook = bigQueryHook({ ...options, signal: new AbortController().signal });
  const resumed = resume?.state as JobReference | undefined;
  let starting: Promise<Job> | undefined;

  async function start(): Promise<Job> {
    signal.throwIfAborted();
    const job = await (starting = findOrStart(hook, configuration, options, context));
    if (configuration.dryRun) return job;
    const isOld = job.configuration.labels?.["millrace-try"] !== String(tryNumber);
    console.log(`${isOld ? "Reattached to" : "Started"} the BigQuery job ${job.jobReference.jobId}.`);
    return job;
  }

  async function follow(): Promise<Job> {
    const deferAt = performance.now() + (resume ? 0 : toMilliseconds(deferAfter));
    let job = resumed ? await hook.getJob(resumed) : await start();
    for (let pauseMs = 100; ; pauseMs = Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS)) {
      // Such as by the cancellation that ended the try before.
      if (wasCutShort(job, tryNumber) && !configuration.dryRun) job = await start();
      const leftMs = deferAt - performance.now();
      if (job.status.state === "DONE" || leftMs <= 0) return job;
      await delay(Math.min(pauseMs, leftMs), undefined, { signal });
      job = await hook.getJob(job.jobReference);
    }
  }

  const job = await context.cancelOnKill(follow, async () => {
    const reference = (await starting)?.jobReference ?? resumed;
    if (reference) await hook.cancelJob(reference);
  });
  if (job.status.state !== "DONE") {
    const state: DeferredJob = { ...job.jobReference, gcpConnId, impersonationChain };
    defer({ delay: pollInterval, state });
  }
  if (job.status.errorResult) throw failureOf(job, gcpConnId);
  return job;
}

/** The `onKill` of an operator that calls `runJob`. */
export async function cancelDeferredJob(state: unknown): Promise<void> {
  const job = state as DeferredJob;
  await bigQueryHook(job).cancelJob(job);
  console.log(`Asked BigQuery to cancel the job ${job.jobId}.`);
}
