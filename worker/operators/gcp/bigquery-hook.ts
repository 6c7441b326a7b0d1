import type { BigQuery } from "@google-cloud/bigquery";
import { type Connection, importPeer } from "../../index.ts";
import { extrasOf } from "../cloud/extras.ts";
import { type Access, calling } from "../cloud/service.ts";
import { DEFAULT_CONNECTION, type GcpAccess } from "./access.ts";
import { explain, settingsFor, statusOf } from "./connection.ts";

export interface BigQueryAccess extends GcpAccess {
  /** The project that runs and pays for jobs. Default: the connection's. */
  projectId?: string;
  /** Default: the connection's, or else that of the job's datasets. */
  location?: string;
}

export interface JobReference {
  jobId: string;
  projectId?: string;
  location?: string;
}

/** A JobConfiguration of BigQuery's REST API. */
export interface JobConfiguration {
  labels?: Record<string, string>;
  [field: string]: unknown;
}

export interface Job {
  jobReference: JobReference;
  configuration: JobConfiguration;
  status: {
    state: "PENDING" | "RUNNING" | "DONE";
    errorResult?: { reason: string; message: string };
    errors?: { message: string }[];
  };
  statistics?: Record<string, unknown>;
}

export interface BigQueryHook {
  projectId(): Promise<string>;
  /** Doesn't wait. If the id is taken, nothing starts, and this gives the job that has it. */
  insertJob(jobId: string, configuration: JobConfiguration): Promise<Job>;
  getJob(reference: JobReference): Promise<Job>;
  /** Only asks: the job may still finish. It works in a task that is being killed. */
  cancelJob(reference: JobReference): Promise<void>;
}

interface Client {
  bigQuery: BigQuery;
  location: string | undefined;
}

/** The client's own job methods throw for a job that failed, and lose the job. */
function request({ bigQuery }: Client, options: Parameters<BigQuery["request"]>[0]): Promise<Job> {
  return new Promise((resolve, reject) => {
    bigQuery.request(options, (error, body) => (error ? reject(error) : resolve(body as Job)));
  });
}

function about(
  client: Client,
  { jobId, projectId, location }: JobReference,
  method = "GET",
  suffix = "",
): Promise<Job> {
  const uri = `/jobs/${encodeURIComponent(jobId)}${suffix}`;
  const where = location ?? client.location;
  return request(client, { method, uri, projectId, qs: where ? { location: where } : {} });
}

export function bigQueryHook(access: BigQueryAccess & Access = {}): BigQueryHook {
  async function connect(connection: Connection): Promise<Client> {
    const { BigQuery } = await importPeer("@google-cloud/bigquery", () => import("@google-cloud/bigquery"));
    const settings = await settingsFor(connection, access);
    const { authClient, apiEndpoint, retries } = settings;
    const projectId = access.projectId ?? (await settings.projectId());
    // The client puts it into the request's path as it is.
    if (!/^\w[\w.:-]*$/.test(projectId)) throw new Error(`${JSON.stringify(projectId)} is no project's id`);
    return {
      bigQuery: new BigQuery({
        authClient,
        apiEndpoint,
        projectId,
        autoRetry: retries > 0,
        maxRetries: retries,
      }),
      location: access.location ?? extrasOf(connection).text("location"),
    };
  }
  const call = calling({ connect, explain }, access.gcpConnId ?? DEFAULT_CONNECTION, access);

  return {
    projectId: () => call("find the project", async ({ bigQuery }) => bigQuery.projectId),
    insertJob: (jobId, configuration) =>
      call(`start the BigQuery job ${jobId}`, async (client) => {
        const jobReference = { jobId, projectId: client.bigQuery.projectId, location: client.location };
        try {
          return await request(client, {
            method: "POST",
            uri: "/jobs",
            json: { jobReference, configuration },
          });
        } catch (error) {
          // "Already Exists: Job project:location.id". Outside the US and the EU, finding it takes the location.
          const taken =
            statusOf(error) === 409 && /Job \S+:(?:([\w-]+)\.)?[\w-]+$/.exec((error as Error).message);
          if (!taken) throw error;
          return about(client, { jobId, location: taken[1] });
        }
      }),
    getJob: (reference) =>
      call(`look at the BigQuery job ${reference.jobId}`, (client) => about(client, reference)),
    async cancelJob(reference) {
      const action = `cancel the BigQuery job ${reference.jobId}`;
      await call(action, (client) => about(client, reference, "POST", "/cancel"), { evenIfKilled: true });
    },
  };
}
