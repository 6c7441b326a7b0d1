// Manifests go to the API as they were written. The client's generated calls would silently drop a misspelt field.
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { context } from "../../index.ts";
import { type Cluster, type ClusterSettings, findCluster } from "./cluster.ts";
import type { Pod, PodDraft } from "./manifest.ts";

const REQUEST_TIMEOUT_MS = 30_000;
/** A cluster that has answered before gets this long to come back, as from an upgrade. */
const OUTAGE_PATIENCE_MS = 120_000;
const PASSING_STATUSES = [429, 500, 502, 503, 504];
const PAGE_SIZE = 200;

export interface PodName {
  name: string;
  namespace: string;
}

export interface KubernetesRequest {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  query?: Record<string, string>;
  /** For PATCH, a JSON merge patch. */
  body?: object;
  signal?: AbortSignal;
}

export interface Execution {
  container: string;
  command: string[];
  /** Stream 1 is standard output, 2 standard error, and 3 the final status as JSON. */
  onData: (stream: number, data: Buffer) => void;
  signal: AbortSignal;
}

export interface ExecSocket {
  /** A message for standard input starts with the byte 0. */
  send(message: Buffer): void;
  terminate(): void;
  once(event: "close", listener: (code: number) => void): unknown;
}

export class KubernetesError extends Error {
  /** Undefined when the server wasn't reached. */
  readonly status: number | undefined;
  readonly retryAfterMs: number;

  constructor(message: string, response?: IncomingMessage) {
    super(message);
    this.status = response?.statusCode;
    this.retryAfterMs = Number(response?.headers["retry-after"] ?? 0) * 1000 || 0;
  }
}

function podPath({ name, namespace }: PodName): string {
  return `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods${name && `/${encodeURIComponent(name)}`}`;
}

function unless404(error: unknown): undefined {
  if (error instanceof KubernetesError && error.status === 404) return undefined;
  throw error;
}

export class KubernetesHook {
  readonly #cluster: Cluster;
  readonly #subject: string;
  #hasAnswered = false;

  private constructor(cluster: Cluster, subject: string) {
    this.#cluster = cluster;
    this.#subject = subject;
  }

  /** `subject` starts each error's message. */
  static async open(settings: ClusterSettings, subject = "Kubernetes"): Promise<KubernetesHook> {
    return new KubernetesHook(await findCluster(settings, subject), subject);
  }

  /** Where pods go unless they say otherwise. */
  get namespace(): string {
    return this.#cluster.namespace;
  }

  /** Any call to the API. Waits out a 429, and an outage of a cluster that has answered before. */
  async request<Reply = unknown>(path: string, request: KubernetesRequest = {}): Promise<Reply> {
    const giveUpAt = performance.now() + OUTAGE_PATIENCE_MS;
    for (let delayMs = 200; ; delayMs = Math.min(delayMs * 2, 5000)) {
      try {
        const signal = AbortSignal.any(
          [AbortSignal.timeout(REQUEST_TIMEOUT_MS), request.signal ?? []].flat(),
        );
        const response = await this.#send(path, { ...request, signal });
        return (await json(response).catch((cause: Error) =>
          Promise.reject(this.#unreachable(cause)),
        )) as Reply;
      } catch (error) {
        request.signal?.throwIfAborted();
        if (!(error instanceof KubernetesError)) throw error;
        const mayPass = error.status ? PASSING_STATUSES.includes(error.status) : this.#hasAnswered;
        const waitMs = Math.max(delayMs, error.retryAfterMs);
        if (!mayPass || performance.now() + waitMs > giveUpAt) throw error;
        await sleep(waitMs, undefined, { signal: request.signal });
      }
    }
  }

  /** The name must be unique, since a conflict is taken for this call's own pod, whose reply was lost. */
  async createPod(draft: PodDraft, at: PodName, signal?: AbortSignal): Promise<void> {
    const body = { ...draft, apiVersion: "v1", kind: "Pod", metadata: { ...draft.metadata, ...at } };
    const request = { method: "POST", query: { fieldValidation: "Strict" }, body, signal } as const;
    await this.request(podPath({ ...at, name: "" }), request).catch((error: KubernetesError) => {
      if (error.status !== 409 || !error.message.includes("already exists")) throw error;
    });
  }

  readPod(pod: PodName, signal?: AbortSignal): Promise<Pod | undefined> {
    return this.request<Pod>(podPath(pod), { signal }).catch(unless404);
  }

  async *listPods(namespace: string, labelSelector: string, signal?: AbortSignal): AsyncGenerator<Pod> {
    let next: string | undefined;
    do {
      const query: Record<string, string> = { labelSelector, limit: String(PAGE_SIZE), continue: next ?? "" };
      const page = await this.request<{ items: Pod[]; metadata: { continue?: string } }>(
        podPath({ namespace, name: "" }),
        { query, signal },
      );
      yield* page.items;
      next = page.metadata.continue;
    } while (next);
  }

  async labelPod(pod: PodName, labels: Record<string, string>): Promise<void> {
    await this.request(podPath(pod), { method: "PATCH", body: { metadata: { labels } } }).catch(unless404);
  }

  /** Returns once the cluster has accepted it. The pod's processes then have their grace period. */
  async deletePod(pod: PodName, signal?: AbortSignal): Promise<void> {
    await this.request(podPath(pod), { method: "DELETE", signal }).catch(unless404);
  }

  /** The query is that of the API's `log`: container, follow, timestamps, sinceTime ... */
  openLog(pod: PodName, query: Record<string, string>, signal?: AbortSignal): Promise<IncomingMessage> {
    return this.#send(`${podPath(pod)}/log`, { query, signal });
  }

  /** Runs a command in a container. */
  async exec(pod: PodName, { container, command, onData, signal }: Execution): Promise<ExecSocket> {
    const { WebSocket } = await import("ws");
    const query = new URLSearchParams({ container, stdin: "true", stdout: "true", stderr: "true" });
    for (const word of command) query.append("command", word);
    const socket = new WebSocket(
      `${this.#cluster.server}${podPath(pod)}/exec?${query.toString()}`,
      "v4.channel.k8s.io",
      {
        ...((await this.#cluster.credentials()) as object),
        handshakeTimeout: REQUEST_TIMEOUT_MS,
        perMessageDeflate: false,
      },
    );
    const abandon = (): void => socket.terminate();
    signal.addEventListener("abort", abandon);
    socket.on("close", () => signal.removeEventListener("abort", abandon));
    socket.on("message", (data: Buffer) => onData(data[0] ?? 0, data.subarray(1)));
    return new Promise((resolve, reject) => {
      socket.on("open", () => resolve(socket));
      socket.on("error", (cause) => reject(this.#unreachable(cause)));
      if (signal.aborted) abandon();
      socket.on("unexpected-response", (_request, response) => {
        void this.#refusal(response)
          .then(reject)
          .finally(() => socket.terminate());
      });
    });
  }

  async #send(
    path: string,
    { method = "GET", query, body, signal }: KubernetesRequest,
  ): Promise<IncomingMessage> {
    const url = new URL(`${this.#cluster.server}${path}?${new URLSearchParams(query).toString()}`);
    const request = (url.protocol === "http:" ? http : https).request(url, {
      ...(await this.#cluster.credentials()),
      method,
      signal,
    });
    if (body)
      request.setHeader("content-type", `application/${method === "PATCH" ? "merge-patch+" : ""}json`);
    // A log may be quiet for hours, and only this finds out that its connection has died.
    request.setSocketKeepAlive(true, REQUEST_TIMEOUT_MS);
    request.on("error", () => undefined).end(body && JSON.stringify(body));
    const [response] = (await once(request, "response").catch((cause: Error) =>
      Promise.reject(this.#unreachable(cause)),
    )) as [IncomingMessage];
    this.#hasAnswered = true;
    if ((response.statusCode ?? 0) >= 300) throw await this.#refusal(response);
    return response;
  }

  #unreachable(cause: NodeJS.ErrnoException): KubernetesError {
    const reason = cause.name === "AbortError" ? "it did not answer in time" : cause.message || cause.code;
    return new KubernetesError(
      `${this.#subject} could not reach ${new URL(this.#cluster.server).host}: ${reason}`,
    );
  }

  async #refusal(response: IncomingMessage): Promise<KubernetesError> {
    let message = await text(response).catch(() => "");
    try {
      message = (JSON.parse(message) as { message?: string }).message ?? message;
    } catch {
      // A proxy's page, and not the API's own status.
    }
    return new KubernetesError(`${this.#subject} answered ${response.statusCode}: ${message}`, response);
  }
}

const DEFAULT_CONNECTION = "kubernetes_default";

export interface ClusterOptions extends Pick<ClusterSettings, "inCluster" | "configFile" | "clusterContext"> {
  /** Default: "kubernetes_default", which need not exist. */
  kubernetesConnId?: string;
}

/** For use in a task. The other options take the place of the connection's extras. */
export async function kubernetesHook(options: ClusterOptions = {}): Promise<KubernetesHook> {
  const { kubernetesConnId = DEFAULT_CONNECTION, inCluster, configFile, clusterContext } = options;
  const connection = await context()
    .connection(kubernetesConnId)
    .catch((error: Error) => {
      if (kubernetesConnId !== DEFAULT_CONNECTION || !error.message.includes("is not defined")) throw error;
    });
  const extra = (name: string): unknown =>
    (connection?.extra[name] ?? connection?.extra[`extra__kubernetes__${name}`]) || undefined;
  const isOn = (name: string): boolean => /^true$/i.test(String(extra(name)));
  const config = extra("kube_config");
  const settings: ClusterSettings = {
    ...(inCluster || configFile
      ? { inCluster, configFile }
      : {
          inCluster: inCluster ?? isOn("in_cluster"),
          configFile: extra("kube_config_path") as string | undefined,
          config: typeof config === "object" ? JSON.stringify(config) : (config as string | undefined),
        }),
    clusterContext: clusterContext ?? (extra("cluster_context") as string | undefined),
    namespace: extra("namespace") as string | undefined,
    disableVerifySsl: isOn("disable_verify_ssl"),
  };
  return KubernetesHook.open(
    settings,
    connection ? `Kubernetes (connection "${kubernetesConnId}")` : "Kubernetes",
  );
}
