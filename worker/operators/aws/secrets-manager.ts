import type { SecretsManager } from "@aws-sdk/client-secrets-manager";
import { type Connection, importPeer, type SecretsBackend } from "../../index.ts";
import { jsonObject } from "../cloud/extras.ts";
import {
  checkBackendOptions,
  namelessConnection,
  secretName,
  type SecretNaming,
} from "../cloud/secret-names.ts";
import { calling } from "../cloud/service.ts";
import { AWS_EXTRAS, explain, settingsFor } from "./connection.ts";

/** Airflow's `backend_kwargs`, which may also hold the extras of an `aws` connection. */
export interface SecretsManagerOptions extends SecretNaming {
  /** More names for a connection's fields, such as `{ "login": ["account"] }`. */
  extra_conn_words?: Record<string, string[]>;
  [extra: string]: unknown;
}

/** Secrets that RDS and others make have their own names for a connection's fields. */
const FIELD_NAMES = {
  conn_type: ["conn_type", "connection_type", "engine", "conn_id"],
  login: ["login", "user", "username", "user_name"],
  password: ["password", "pass", "key"],
  host: ["host", "remote_host", "server"],
  port: ["port"],
  schema: ["schema", "database", "dbname"],
  extra: ["extra"],
};

async function connect(connection: Connection): Promise<SecretsManager> {
  const name = "@aws-sdk/client-secrets-manager";
  const { SecretsManager } = await importPeer(name, () => import("@aws-sdk/client-secrets-manager"));
  return new SecretsManager(await settingsFor("secretsmanager", connection));
}

/** For `MILLRACE_SECRETS_BACKEND="millrace/aws#secretsManagerBackend"`. */
export function secretsManagerBackend(options: SecretsManagerOptions = {}): SecretsBackend {
  checkBackendOptions(options, ["extra_conn_words", ...AWS_EXTRAS]);
  const call = calling({ connect, explain }, "", { connection: namelessConnection(options) });
  const { user, login = user, ...others } = options.extra_conn_words ?? {};
  const moreNames: Record<string, string[] | undefined> = { ...others, login };

  async function read(SecretId: string | undefined): Promise<string | undefined> {
    // No secret can have another name, and asking for one is an error.
    if (SecretId === undefined || !/^[\w/+=.@:-]+$/.test(SecretId)) return undefined;
    return call(`read the secret ${SecretId}`, async (client, abortSignal) => {
      try {
        const { SecretString, SecretBinary } = await client.getSecretValue({ SecretId }, { abortSignal });
        return SecretString ?? new TextDecoder("utf-8", { fatal: true }).decode(SecretBinary);
      } catch (error) {
        const { name, message } = error as Error;
        if (name === "ResourceNotFoundException" || /marked (for deletion|deleted)/.test(message))
          return undefined;
        throw error;
      }
    });
  }

  return {
    variable: (key) => read(secretName(options, "/", "variables", key)),
    async connection(connId) {
      const name = secretName(options, "/", "connections", connId);
      const text = await read(name);
      if (!text?.trimStart().startsWith("{")) return text;
      const secret = jsonObject(text, `the secret ${name}`);
      return Object.fromEntries(
        Object.entries(FIELD_NAMES).map(([field, names]) => [
          field,
          [...names, ...(moreNames[field] ?? [])].map((one) => secret[one]).find((value) => value != null),
        ]),
      );
    },
  };
}
