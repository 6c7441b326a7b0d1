// Airflow's connection of type `wasb`, as a client of Blob Storage.
import type { TokenCredential } from "@azure/identity";
import type { BlobServiceClient, StorageSharedKeyCredential } from "@azure/storage-blob";
import { type Connection, importPeer } from "../../index.ts";
import { extrasOf } from "../cloud/extras.ts";
import { refusal } from "../cloud/service.ts";

/** The host may be a URL, a host's name or just the account's. Without one, the login is the account. */
function accountUrl({ host, login, port }: Connection): URL {
  const given = host ?? login;
  if (!given) throw new Error("it names no storage account. Give it as the login or the host");
  const url = new URL(
    given.includes("://") ? given : `https://${given}${given.includes(".") ? "" : ".blob.core.windows.net"}`,
  );
  if (port) url.port = String(port);
  return url;
}

/** The ways to log in are tried in Airflow's order. */
export async function clientFor(connection: Connection, publicRead = false): Promise<BlobServiceClient> {
  const library = await importPeer("@azure/storage-blob", () => import("@azure/storage-blob"));
  const { BlobServiceClient } = library;
  const identity = (): Promise<typeof import("@azure/identity")> =>
    importPeer("@azure/identity", () => import("@azure/identity"));
  const { login, password } = connection;
  const extras = extrasOf(connection);
  extras.refuse("proxies");
  const options = { retryOptions: { maxTries: (extras.number("retry_total") ?? 3) + 1 } };

  const connectionString = extras.text("connection_string");
  if (connectionString) return BlobServiceClient.fromConnectionString(connectionString, options);
  const sas = extras.text("sas_token");
  if (sas && /^https?:/.test(sas)) return new BlobServiceClient(sas, undefined, options);

  const url = accountUrl(connection);
  const open = (credential?: StorageSharedKeyCredential | TokenCredential): BlobServiceClient =>
    new BlobServiceClient(url.href, credential, options);
  const tenant = extras.text("tenant_id");
  if (tenant) {
    if (!connection.host)
      throw new Error("with tenant_id the login is an application, so give the account as the host");
    const authorityHost = extras
      .text("client_secret_auth_config.authority")
      ?.replace(/^(?!https:)/, "https://");
    return open(
      new (await identity()).ClientSecretCredential(tenant, login ?? "", password ?? "", { authorityHost }),
    );
  }
  if (publicRead) return open();

  const key =
    extras.text("shared_access_key") ?? (sas ? undefined : (password ?? extras.text("account_key")));
  // Python's client takes a signature wherever it takes a key.
  const signature = key === undefined ? sas : key.includes("sig=") ? key : undefined;
  if (signature) {
    url.search = signature;
    return open();
  }
  if (key) {
    const account = login ?? (url.pathname.split("/")[1] || url.hostname.split(".")[0]) ?? "";
    return open(new library.StorageSharedKeyCredential(account, key));
  }
  const clientId = extras.text("managed_identity_client_id");
  return open(
    new (await identity()).DefaultAzureCredential({
      managedIdentityClientId: clientId,
      workloadIdentityClientId: clientId,
      tenantId: extras.text("workload_identity_tenant_id"),
    }),
  );
}

interface Problem {
  statusCode?: number;
  code?: string;
  message: string;
  details?: { errorCode?: string };
}

/** A reply to HEAD has its code in a header only. */
export function codeOf(error: unknown): string | undefined {
  const { code, details } = (error ?? {}) as Problem;
  return details?.errorCode ?? code;
}

export function explain(error: unknown): string | undefined {
  const { statusCode = 0, message } = (error ?? {}) as Problem;
  return statusCode >= 300 ? refusal(statusCode, codeOf(error), message.split("\nRequestId:")[0]) : undefined;
}
