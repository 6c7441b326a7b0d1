// Airflow's connection of type `google_cloud_platform`, as the settings of a Google client.
import { readFile } from "node:fs/promises";
import type { AuthClient, ExternalAccountClientOptions } from "google-auth-library";
import { type Connection, importPeer } from "../../index.ts";
import { type Extras, extrasOf, jsonObject } from "../cloud/extras.ts";
import { refusal } from "../cloud/service.ts";
import type { GcpAccess } from "./access.ts";

type Library = typeof import("google-auth-library");
type Key = Record<string, string | undefined>;

export interface Settings {
  authClient: AuthClient;
  /** Throws if neither the connection nor its credentials name one. */
  projectId(): Promise<string>;
  apiEndpoint: string | undefined;
  retries: number;
}

const ALL_SERVICES = "https://www.googleapis.com/auth/cloud-platform";

async function keyOf(extras: Extras): Promise<Key | undefined> {
  const [name, other] = ["keyfile_dict", "key_path", "credential_config_file"].filter((one) =>
    extras.text(one),
  );
  if (other) throw new Error(`it has both ${name} and ${other}. Keep one`);
  if (!name) return undefined;
  const given = extras.text(name) ?? "";
  // An error about a missing file would quote a key that was put where its path belongs.
  const isInline = name === "keyfile_dict" || given.startsWith("{");
  return jsonObject(isInline ? given : await readFile(given, "utf8"), `the key in ${name}`) as Key;
}

function clientOf(library: Library, key: Key, scopes: string[]): AuthClient {
  if (key.type === "external_account") {
    const options = { ...key, scopes } as unknown as ExternalAccountClientOptions;
    return library.ExternalAccountClient.fromJSON(options) as AuthClient;
  }
  const client =
    key.type === "authorized_user" ? new library.UserRefreshClient() : new library.JWT({ scopes });
  client.fromJSON({ ...key, private_key: key.private_key?.replaceAll("\\n", "\n") });
  // Python's client asks a key's own token_uri, and this one would not.
  client.transporter.interceptors.request.add({
    resolved: async (request) =>
      key.token_uri && request.url.href === "https://oauth2.googleapis.com/token"
        ? { ...request, url: new URL(key.token_uri) }
        : request,
  });
  return client;
}

function listOf(given: string | readonly string[] | undefined): string[] {
  return [given ?? []].flat().flatMap((text) => text.match(/[^\s,"[\]]+/g) ?? []);
}

/** With no key, the credentials are the application's default ones: the environment's, gcloud's or the machine's. */
export async function settingsFor(connection: Connection, access: GcpAccess): Promise<Settings> {
  const library = await importPeer("google-auth-library", () => import("google-auth-library"));
  const extras = extrasOf(connection);
  extras.refuse("key_secret_name", "idp_issuer_url");
  const apiEndpoint = extras.text("endpoint_url")?.replace(/\/+$/, "");
  const scopes = listOf(extras.text("scope") ?? ALL_SERVICES);
  const key = await keyOf(extras);
  const ambient = key || extras.flag("is_anonymous") ? undefined : new library.GoogleAuth({ scopes });
  let authClient = key
    ? clientOf(library, key, scopes)
    : ((await ambient?.getClient()) ?? new library.PassThroughClient());

  const chain = listOf(access.impersonationChain ?? extras.text("impersonation_chain"));
  const targetPrincipal = chain.pop();
  if (targetPrincipal) {
    const delegates = chain.map((account) =>
      account.replace(/^(?!projects\/)/, "projects/-/serviceAccounts/"),
    );
    const options = { targetPrincipal, delegates, targetScopes: scopes, endpoint: apiEndpoint };
    authClient = new library.Impersonated({ ...options, sourceClient: authClient });
  }

  return {
    authClient,
    apiEndpoint,
    retries: extras.number("num_retries") ?? 5,
    async projectId() {
      const ofTarget = /@([^.]+)\.iam\./.exec(targetPrincipal ?? "")?.[1];
      const found = extras.text("project") ?? ofTarget ?? key?.project_id ?? (await ambient?.getProjectId());
      if (found) return found;
      throw new Error('it names no project. Add the extra "project"');
    },
  };
}

interface Problem {
  code?: unknown;
  message?: string;
  errors?: { reason?: string }[];
  response?: { status?: number; data?: { error?: unknown; error_description?: string } };
}

export function statusOf(error: unknown): number | undefined {
  const { code, response } = (error ?? {}) as Problem;
  const status = response?.status ?? code;
  return typeof status === "number" && status >= 300 ? status : undefined;
}

export function explain(error: unknown): string | undefined {
  const status = statusOf(error);
  if (status === undefined) return undefined;
  const { errors, message, response } = error as Problem;
  const { error: code, error_description: description } = response?.data ?? {};
  // The token endpoint has OAuth's form of error.
  if (typeof code === "string") return refusal(status, code, description);
  return refusal(status, errors?.[0]?.reason, message);
}
