// BigQuery's jobs.insert, jobs.get and jobs.cancel. It runs no SQL: a query's table holds the query's text.
import { type Exchange, Refusal } from "./reply.ts";
import type { storageStandIn } from "./storage.ts";

/** Where every dataset is. Outside the US and the EU, a job is found only with its location. */
const LOCATION = "asia-northeast1";

const nameOf = ({ projectId, datasetId, tableId }: any) => `${projectId}:${datasetId}.${tableId}`;

export function bigQueryStandIn(storage: ReturnType<typeof storageStandIn>) {
  const jobs = new Map<string, any>();
  const tables = new Map<string, string>();
  /** A job stays running while `isHeld` says so, and then fails if `faultIn` gives a message. */
  const settings = { isHeld: (_job: any) => false, faultIn: (_job: any): string | undefined => undefined };

  function perform(job: any) {
    const { query, extract } = job.configuration;
    const fault = settings.faultIn(job);
    if (fault) throw new Refusal(400, "invalidQuery", fault);
    if (query?.destinationTable) {
      const name = nameOf(query.destinationTable);
      if (tables.has(name) && (query.writeDisposition ?? "WRITE_EMPTY") === "WRITE_EMPTY")
        throw new Refusal(409, "duplicate", `Already Exists: Table ${name}`);
      tables.set(name, query.query);
    }
    for (const uri of extract?.destinationUris ?? []) {
      const name = nameOf(extract.sourceTable);
      if (!tables.has(name)) throw new Refusal(404, "notFound", `Not found: Table ${name}`);
      const [, bucket, key] = /^gs:\/\/([^/]+)\/(.+)$/.exec(uri)!;
      for (const shard of uri.includes("*") ? ["0", "1"] : [""])
        storage.put(bucket!, key!.replace("*", shard.padStart(12, "0")), tables.get(name)!);
    }
  }

  function advance(job: any) {
    if (job.status.state === "DONE" || settings.isHeld(job)) return job;
    try {
      perform(job);
      job.status = { state: "DONE" };
    } catch (error) {
      end(job, error as Refusal);
    }
    return job;
  }

  function end(job: any, { reason, message }: { reason: string; message: string }) {
    job.status = { state: "DONE", errorResult: { reason, message }, errors: [{ reason, message }] };
  }

  function insert(projectId: string, { jobReference, configuration }: any) {
    const { jobId } = jobReference;
    const id = `${projectId}:${LOCATION}.${jobId}`;
    if (!/^[\w-]{1,1024}$/.test(jobId)) throw new Refusal(400, "invalid", `Invalid job ID "${jobId}".`);
    for (const [key, value] of Object.entries<string>(configuration.labels ?? {})) {
      if (!/^[a-z][a-z\d_-]{0,62}=[a-z\d_-]{0,63}$/.test(`${key}=${value}`))
        throw new Refusal(400, "invalid", `Label value "${value}" has invalid characters.`);
    }
    if (jobs.has(jobId)) throw new Refusal(409, "duplicate", `Already Exists: Job ${id}`);
    if (configuration.dryRun)
      return { jobReference: { projectId }, configuration, status: { state: "DONE" } };
    const reference = { projectId, jobId, location: LOCATION };
    jobs.set(jobId, {
      kind: "bigquery#job",
      id,
      jobReference: reference,
      configuration,
      status: { state: "RUNNING" },
    });
    return jobs.get(jobId);
  }

  return {
    settings,
    jobs,
    tables,
    answer({ path, query, body }: Exchange) {
      const [, projectId, jobId, isCancel] =
        /^\/bigquery\/v2\/projects\/([^/]+)\/jobs(?:\/([^/]+)(\/cancel)?)?$/.exec(path) ?? [];
      if (!projectId) return undefined;
      if (!jobId) return insert(projectId, JSON.parse(`${body}`));
      const job = jobs.get(jobId);
      if (!job || query.get("location") !== LOCATION)
        throw new Refusal(404, "notFound", `Not found: Job ${projectId}:${jobId}`);
      if (!isCancel) return advance(job);
      if (job.status.state !== "DONE")
        end(job, { reason: "stopped", message: "Job execution was cancelled: User requested cancellation" });
      return { kind: "bigquery#jobCancelResponse", job };
    },
  };
}
