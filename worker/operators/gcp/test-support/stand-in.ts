// Google's token endpoint, Cloud Storage, BigQuery and Secret Manager on one port, for the real clients.
import { generateKeyPairSync, randomUUID, verify } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { serve } from "../../cloud/test-support/stand-in.ts";
import { bigQueryStandIn } from "./bigquery.ts";
import { type Exchange, Refusal } from "./reply.ts";
import { storageStandIn } from "./storage.ts";

const PROJECT = "demo-project";

export function newPrivateKey() {
  return generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({
    type: "pkcs8",
    format: "pem",
  });
}

/** Give `connection` to a run, or to `accessTo`. */
export async function startGoogle(...buckets: string[]) {
  const privateKey = newPrivateKey();
  const storage = storageStandIn(buckets);
  const bigQuery = bigQueryStandIn(storage);
  const secrets = new Map<string, string>();
  const accountsByToken = new Map<string, string>();
  /** Each authorised request, with the account that made it. */
  const requests: { method: string; path: string; account: string }[] = [];
  let limits: { count: number; pattern: RegExp }[] = [];

  function signerOf(jwt: string): string | undefined {
    const [header, claims, signature = ""] = jwt.split(".");
    const isSigned = verify(
      "sha256",
      Buffer.from(`${header}.${claims}`),
      privateKey,
      Buffer.from(signature, "base64url"),
    );
    return isSigned ? JSON.parse(`${Buffer.from(claims!, "base64url")}`).iss : undefined;
  }

  function tokenFor(account: string) {
    const token = `ya29.${randomUUID()}`;
    accountsByToken.set(token, account);
    return token;
  }

  function grant({ body, response }: Exchange) {
    const account = signerOf(new URLSearchParams(`${body}`).get("assertion") ?? "");
    if (account) return { access_token: tokenFor(account), token_type: "Bearer", expires_in: 3600 };
    response.statusCode = 400;
    return { error: "invalid_grant", error_description: "Invalid JWT Signature." };
  }

  function otherServices(path: string) {
    const target = /^\/v1\/projects\/-\/serviceAccounts\/(.+):generateAccessToken$/.exec(path)?.[1];
    if (target)
      return { accessToken: tokenFor(target), expireTime: new Date(Date.now() + 3.6e6).toISOString() };
    const [, name, project, id = ""] =
      /^\/v1\/(projects\/(.+)\/secrets\/(.+))\/versions\/latest:access$/.exec(path) ?? [];
    if (!/^[\w-]+$/.test(id)) throw new Refusal(400, "invalid", "Request contains an invalid argument.");
    if (project !== PROJECT)
      throw new Refusal(403, "forbidden", `Permission denied on resource project ${project}.`);
    if (!secrets.has(id))
      throw new Refusal(404, "notFound", `Secret [${name}] not found or has no versions.`);
    return {
      name: `${name}/versions/1`,
      payload: { data: Buffer.from(secrets.get(id)!).toString("base64") },
    };
  }

  function route(exchange: Exchange) {
    const { method, path, request } = exchange;
    if (path === "/token") return grant(exchange);
    const token = request.headers.authorization?.replace("Bearer ", "") ?? "";
    const account = accountsByToken.get(token) ?? signerOf(token);
    if (!account) throw new Refusal(401, "authError", "Request had invalid authentication credentials.");
    requests.push({ method, path, account });
    const limit = limits.find(({ count, pattern }) => count > 0 && pattern.test(`${method} ${path}`));
    if (limit && limit.count--)
      throw new Refusal(429, "rateLimitExceeded", "The rate of requests is too high.");
    return storage.answer(exchange) ?? bigQuery.answer(exchange) ?? otherServices(path);
  }

  const server = await serve(async (request, response) => {
    const { pathname: path, searchParams: query } = new URL(request.url!, "http://stand-in");
    let reply;
    try {
      reply = route({ method: request.method!, path, query, body: await buffer(request), request, response });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      response.statusCode = error.code;
      reply = error;
    }
    if (reply !== response) response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  });

  const key = {
    type: "service_account",
    project_id: PROJECT,
    client_email: `worker@${PROJECT}.iam.gserviceaccount.com`,
    private_key: privateKey,
    token_uri: `${server.url}/token`,
  };
  return {
    ...server,
    key,
    connection: {
      conn_type: "google_cloud_platform",
      extra: { keyfile_dict: key, endpoint_url: server.url },
    },
    storage,
    bigQuery,
    secrets,
    requests,
    /** Answers 429 to the next requests whose "METHOD /path" matches. A count of 0 lifts every limit. */
    limit(count: number, pattern = /./) {
      limits = count > 0 ? [...limits, { count, pattern }] : [];
    },
  };
}
