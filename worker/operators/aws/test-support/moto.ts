import { join } from "node:path";
import { fromConda, startServer } from "../../../test-support/programs.ts";
import { stayOffTheClouds } from "../../cloud/test-support/stand-in.ts";

/** moto's S3, EC2, STS and Secrets Manager, for `*.integration.test.ts`. It accepts any credentials. */
export async function startMoto(...buckets: string[]) {
  stayOffTheClouds();
  const program = join(await fromConda("moto", "5.1.22"), "moto_server");
  const env = { ...process.env, MOTO_EC2_LOAD_DEFAULT_AMIS: "false" };
  const server = await startServer(program, (port) => ["-H", "127.0.0.1", "-p", String(port)], { env });
  const url = `http://127.0.0.1:${server.port}`;
  const credentials = { accessKeyId: "AKIADUMMY", secretAccessKey: "dummy-aws-secret" };
  const settings = { endpoint: url, region: "us-east-1", credentials };
  const s3 = new (await import("@aws-sdk/client-s3")).S3({ ...settings, forcePathStyle: true });
  for (const Bucket of buckets) await s3.createBucket({ Bucket });
  return {
    url,
    /** With Airflow's fields, for a run's `connections`. */
    connection: {
      conn_type: "aws",
      login: credentials.accessKeyId,
      password: credentials.secretAccessKey,
      extra: {
        endpoint_url: url,
        region_name: settings.region,
        // moto leaves the "-N" off the checksum of an object in N parts, so the client would take it for the whole's.
        config_kwargs: { response_checksum_validation: "when_required" },
      },
    },
    /** For any AWS client. */
    settings,
    s3,
    close: server.stop,
  };
}
