import type { SecretManagerServiceClient } from "@google-cloud/secret-manager";
import { type Connection, importPeer, type SecretsBackend } from "../../index.ts";
import {
  checkBackendOptions,
  namelessConnection,
  secretName,
  type SecretNaming,
} from "../cloud/secret-names.ts";
import { calling } from "../cloud/service.ts";
import { explain, settingsFor } from "./connection.ts";

/** Each option that says how to connect, with the extra of a connection that means the same. */
const EXTRAS = {
  project_id: "project",
  gcp_key_path: "key_path",
  gcp_keyfile_dict: "keyfile_dict",
  gcp_credential_config_file: "credential_config_file",
  gcp_scopes: "scope",
  impersonation_chain: "impersonation_chain",
  endpoint_url: "endpoint_url",
} as const;

/** Airflow's `backend_kwargs`. */
export type SecretManagerOptions = SecretNaming & Partial<Record<keyof typeof EXTRAS, unknown>>;

const NOT_FOUND = [5, 404];

async function connect(
  connection: Connection,
): Promise<{ client: SecretManagerServiceClient; project: string }> {
  const name = "@google-cloud/secret-manager";
  const { SecretManagerServiceClient } = await importPeer(name, () => import("@google-cloud/secret-manager"));
  const settings = await settingsFor(connection, {});
  const project = await settings.projectId();
  const url = settings.apiEndpoint === undefined ? undefined : new URL(settings.apiEndpoint);
  const client = new SecretManagerServiceClient({
    authClient: settings.authClient,
    projectId: project,
    // REST, since a gRPC channel would stay open between tasks.
    fallback: true,
    ...(url && {
      apiEndpoint: url.hostname,
      protocol: url.protocol.slice(0, -1),
      port: Number(url.port || 443),
    }),
  });
  return { client, project };
}

/** For `MILLRACE_SECRETS_BACKEND="millrace/gcp#secretManagerBackend"`. */
export function secretManagerBackend(options: SecretManagerOptions = {}): SecretsBackend {
  checkBackendOptions(options, Object.keys(EXTRAS));
  const extra = Object.entries(EXTRAS).map(
    ([option, name]) => [name, options[option as keyof typeof EXTRAS]] as const,
  );
  const call = calling({ connect, explain }, "", {
    connection: namelessConnection(Object.fromEntries(extra)),
  });
  const isName = (text: string): boolean => /^[\w-]{1,255}$/.test(text);

  async function read(kind: "variables" | "connections", key: string): Promise<string | undefined> {
    const id = secretName(options, "-", kind, key);
    // No secret can have such a name, and asking for one is an error.
    if (id === undefined || !isName(key)) return undefined;
    if (!isName(id)) throw new Error(`"${id}" can't be a secret's name. Check ${kind}_prefix and sep`);
    return call(`read the secret ${id}`, async ({ client, project }) => {
      try {
        const name = `projects/${project}/secrets/${id}/versions/latest`;
        const [{ payload }] = await client.accessSecretVersion({ name });
        return Buffer.from(payload?.data ?? "").toString();
      } catch (error) {
        if (NOT_FOUND.includes((error as { code: number }).code)) return undefined;
        throw error;
      }
    });
  }

  return { variable: (key) => read("variables", key), connection: (connId) => read("connections", connId) };
}
