// Airflow's connection of type `aws`, as the settings of an AWS client.
import { readFile } from "node:fs/promises";
import type { S3ClientConfig } from "@aws-sdk/client-s3";
import { type Connection, importPeer } from "../../index.ts";
import { type Extras, extrasOf } from "../cloud/extras.ts";
import { refusal } from "../cloud/service.ts";

type Settings = Pick<
  S3ClientConfig,
  "region" | "profile" | "credentials" | "maxAttempts" | "requestHandler"
> & {
  endpoint?: string;
};

export const AWS_EXTRAS = [
  ...["aws_access_key_id", "aws_secret_access_key", "aws_session_token", "profile_name", "region_name"],
  ...["role_arn", "assume_role_method", "assume_role_kwargs", "assume_role_with_web_identity_token_file"],
  ...[
    "assume_role_with_web_identity_federation",
    "endpoint_url",
    "service_config",
    "config_kwargs",
    "verify",
  ],
];

function keysOf({ login, password }: Connection, extras: Extras): Settings["credentials"] {
  const [accessKeyId, secretAccessKey] =
    login && password
      ? [login.trim(), password.trim()]
      : [extras.text("aws_access_key_id"), extras.text("aws_secret_access_key")];
  if (accessKeyId && secretAccessKey) {
    return { accessKeyId, secretAccessKey, sessionToken: extras.text("aws_session_token") };
  }
  // Going on would act as whoever the worker's machine is.
  if (login || password || accessKeyId || secretAccessKey) {
    throw new Error("it has only one of the access key id (login) and the secret access key (password)");
  }
  return undefined;
}

async function transportOf(extras: Extras): Promise<Settings["requestHandler"]> {
  const verify = extras.text("verify");
  const isFile = verify !== undefined && !/^(true|false)$/i.test(verify);
  return {
    connectionTimeout: (extras.number("config_kwargs.connect_timeout") ?? 60) * 1000,
    httpsAgent: isFile
      ? { ca: await readFile(verify) }
      : { rejectUnauthorized: extras.flag("verify") ?? true },
  };
}

async function roleOf(extras: Extras, RoleArn: string, base: Settings): Promise<Settings["credentials"]> {
  const name = "@aws-sdk/credential-providers";
  const providers = await importPeer(name, () => import("@aws-sdk/credential-providers"));
  const { credentials, ...clientConfig } = base;
  const params = { RoleSessionName: "millrace", ...extras.object("assume_role_kwargs"), RoleArn };
  const method = extras.text("assume_role_method") ?? "assume_role";
  if (method === "assume_role") {
    const masterCredentials = credentials ?? providers.fromNodeProviderChain({ profile: base.profile });
    return providers.fromTemporaryCredentials({ params, masterCredentials, clientConfig });
  }
  const federation = extras.text("assume_role_with_web_identity_federation") ?? "file";
  if (method !== "assume_role_with_web_identity" || federation !== "file") {
    throw new Error("of assume_role_method, only assume_role and a web identity from a file are supported");
  }
  const webIdentityTokenFile = extras.text("assume_role_with_web_identity_token_file");
  const roleSessionName = params.RoleSessionName;
  return providers.fromTokenFile({ roleArn: RoleArn, roleSessionName, webIdentityTokenFile, clientConfig });
}

/** What the connection leaves out comes from the SDK's own chain: the environment, ~/.aws and the machine's role. */
export async function settingsFor(
  service: string,
  connection: Connection,
  region?: string,
): Promise<Settings> {
  const extras = extrasOf(connection);
  extras.refuse("config_kwargs.proxies", "session_factory");
  const endpointOf = (name: string): string | undefined => extras.text(`service_config.${name}.endpoint_url`);
  const retries = extras.number("config_kwargs.retries.max_attempts") ?? 4;
  const settings: Settings = {
    region:
      region ??
      extras.text("region_name") ??
      extras.text("config_kwargs.region_name") ??
      (process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || undefined),
    profile: extras.text("profile_name"),
    credentials: keysOf(connection, extras),
    maxAttempts: extras.number("config_kwargs.retries.total_max_attempts") ?? retries + 1,
    requestHandler: await transportOf(extras),
  };
  const role = extras.text("role_arn");
  // As in Airflow, the general endpoint_url is not STS's.
  if (role) settings.credentials = await roleOf(extras, role, { ...settings, endpoint: endpointOf("sts") });
  return { ...settings, endpoint: endpointOf(service) ?? extras.text("endpoint_url") };
}

export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } } | undefined)?.$metadata?.httpStatusCode;
}

export function explain(error: unknown): string | undefined {
  const status = statusOf(error);
  if (status === undefined || status < 300) return undefined;
  const { name, message } = error as Error;
  // The reply was empty, or a proxy's page.
  return /^(Unknown|Error|\d+)/.test(name) ? refusal(status, undefined, "") : refusal(status, name, message);
}
