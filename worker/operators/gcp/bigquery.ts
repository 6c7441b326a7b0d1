import { type Code, defineOperator, type Operator, type OptionSpec } from "../../index.ts";
import { locate } from "../cloud/places.ts";
import { GCP_OPTIONS } from "./access.ts";
import { bigQueryHook, type JobConfiguration } from "./bigquery-hook.ts";
import { cancelDeferredJob, type JobOptions, runJob } from "./bigquery-job.ts";

const JOB_OPTIONS = {
  ...GCP_OPTIONS,
  projectId: { kind: "text" },
  location: { kind: "text" },
  jobId: { kind: "text" },
  deferAfter: { kind: "duration", knownAs: ["deferrable"] },
  pollInterval: { kind: "duration", knownAs: ["interval"] },
} satisfies Record<keyof JobOptions, OptionSpec>;

type Fields = Record<string, unknown>;

/** The fields of each kind of job that name a table or a dataset. */
const REFERENCE_FIELDS = ["destinationTable", "sourceTable", "defaultDataset"];
const JOB_KINDS = ["query", "load", "copy", "extract"];

/** BigQuery wants the project in every reference, and it is nearly always the job's own. */
async function withProject(configuration: JobConfiguration, options: JobOptions): Promise<JobConfiguration> {
  const copy = structuredClone(configuration);
  const references = JOB_KINDS.flatMap((kind) =>
    REFERENCE_FIELDS.flatMap<Fields>(
      (field) => (copy[kind] as Record<string, Fields> | undefined)?.[field] ?? [],
    ),
  );
  let projectId: string | undefined;
  for (const reference of references)
    reference.projectId ??= projectId ??= await bigQueryHook(options).projectId();
  return copy;
}

export interface BigQueryInsertJobOptions extends JobOptions {
  /** As in BigQuery's REST API. `query.query` is an SQL template, or the path of a `.sql` file that holds one. */
  configuration: JobConfiguration & { query?: { query: Code; [field: string]: unknown } };
}

const insertJob = defineOperator<BigQueryInsertJobOptions & { sql?: Code }, string>({
  name: "bigQueryInsertJob",
  options: {
    ...JOB_OPTIONS,
    configuration: { kind: "object", required: true },
    sql: { kind: "text", language: "bigquery", scriptExtensions: [".sql"] },
  },
  validate({ configuration }) {
    if (JOB_KINDS.filter((kind) => configuration[kind]).length === 1) return;
    throw new Error(`configuration must have exactly one of ${JOB_KINDS.join(", ")}.`);
  },
  async execute(options, context) {
    const { configuration, sql } = options;
    const { query } = configuration;
    if (sql !== undefined && query?.useLegacySql) {
      throw new Error(
        "Values can't be kept as text in legacy SQL. Use GoogleSQL, or a query with no template.",
      );
    }
    // The API's own default is legacy SQL.
    const whole = query
      ? { ...configuration, query: { useLegacySql: false, ...query, query: sql ?? query.query } }
      : configuration;
    return (await runJob(await withProject(whole, options), options, context)).jobReference.jobId;
  },
  onKill: cancelDeferredJob,
});

/** Reading a field of an output would be an error. */
function has<Name extends string>(value: unknown, name: Name): value is Record<Name, unknown> {
  return value instanceof Object && Object.hasOwn(value, name);
}

/** Only a whole option can be code, so the query's text becomes one. */
function withSqlLifted<Options>(options: Options): Options {
  if (!has(options, "configuration")) return options;
  const { configuration } = options;
  if (!has(configuration, "query") || !has(configuration.query, "query")) return options;
  const { query: sql, ...query } = configuration.query;
  const isFixed = typeof sql === "string" && !/\{[{%#]|\.sql$/i.test(sql);
  return isFixed ? options : { ...options, sql, configuration: { ...configuration, query } };
}

type InsertJob = Operator<BigQueryInsertJobOptions, string>;
const add: (...given: Parameters<InsertJob>) => ReturnType<InsertJob> = (id, options) =>
  insertJob(id, withSqlLifted(options));
const map: InsertJob["map"] = (id, list, options) =>
  insertJob.map(id, list, (item) => withSqlLifted(options(item)));

/** Runs a query, load, copy or extract job. Its XCom is the job's id. */
export const bigQueryInsertJob: InsertJob = Object.assign(add, { map });

export interface BigQueryToGcsOptions extends JobOptions {
  /** `dataset.table`, `project.dataset.table` or `project:dataset.table`. */
  sourceProjectDatasetTable: string;
  /** A table of over 1 GB needs a `*` in each. */
  destinationCloudStorageUris: string | readonly string[];
  /** Default: CSV. Also NEWLINE_DELIMITED_JSON, AVRO or PARQUET. */
  exportFormat?: string;
  /** Default: NONE. */
  compression?: string;
  fieldDelimiter?: string;
  /** Default: true. */
  printHeader?: boolean;
  labels?: Record<string, string>;
}

function tableOf(name: string): Fields {
  const [, projectId, datasetId, tableId] =
    /^(?:(.+)[:.])?(\w+)\.([^.:]+)$/.exec(name.replaceAll("`", "").trim()) ?? [];
  if (tableId) return { projectId, datasetId, tableId };
  throw new Error(`sourceProjectDatasetTable is "${name}". Write dataset.table or project.dataset.table.`);
}

/** Its XCom is the URIs, as they were given. */
export const bigQueryToGcs = defineOperator<BigQueryToGcsOptions, string[]>({
  name: "bigQueryToGcs",
  options: {
    ...JOB_OPTIONS,
    sourceProjectDatasetTable: { kind: "text", required: true },
    destinationCloudStorageUris: { kind: "texts", required: true },
    exportFormat: { kind: "text" },
    compression: { kind: "text" },
    fieldDelimiter: { kind: "text" },
    printHeader: { kind: "boolean" },
    labels: { kind: "object" },
  },
  validate({ sourceProjectDatasetTable, destinationCloudStorageUris }) {
    tableOf(sourceProjectDatasetTable);
    for (const uri of [destinationCloudStorageUris].flat()) locate("gs", "destinationCloudStorageUris", uri);
  },
  async execute(options, context) {
    const { exportFormat, compression, fieldDelimiter, printHeader, labels } = options;
    const extract = {
      sourceTable: tableOf(options.sourceProjectDatasetTable),
      destinationUris: [options.destinationCloudStorageUris].flat(),
      destinationFormat: exportFormat?.toUpperCase(),
      compression: compression?.toUpperCase(),
      fieldDelimiter,
      printHeader,
    };
    await runJob(await withProject({ extract, labels }, options), options, context);
    return extract.destinationUris;
  },
  onKill: cancelDeferredJob,
});
