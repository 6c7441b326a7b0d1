import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "../../../db/client/connect.ts";
import { describeError } from "../../../db/client/errors.ts";
import { readVersion } from "../../loader/unpack.ts";
import type { ClusterSettings } from "../../operators/kubernetes/cluster.ts";
import { KubernetesHook, type PodName } from "../../operators/kubernetes/hook.ts";
import { parsePodTemplate, type PodDraft, uniquePodName } from "../../operators/kubernetes/manifest.ts";
import type { Lease } from "../../processes/lease.ts";
import type { Logger } from "../../processes/log.ts";
import type { AttemptBrief } from "../../sdk/attempt.ts";
import { backendName } from "../../secrets/environment.ts";
import type { Claim } from "../exchange.ts";
import { patiently } from "../patiently.ts";
import { type Assignment, interrupt, Runner, type Runners } from "../runner.ts";
import type { ToPod } from "./link.ts";
import { ATTEMPT_LABEL, checkDraft, draftTaskPod, INSTALLATION_LABEL } from "./pod-draft.ts";
import { PodProcess } from "./pod-process.ts";

const DELETE_TIMEOUT_MS = 10_000;

export interface KubernetesSettings extends ClusterSettings {
  podTemplateFile: string;
  startTimeoutSeconds: number;
  /** Of Millrace. A pod whose image has another refuses the task. */
  version: string;
}

export interface PodsOptions {
  kubernetes: KubernetesSettings;
  db: Db;
  lease: Lease;
  leaseSeconds: number;
  baseUrl: string;
  log: Logger;
  secretsEnvironment?: NodeJS.ProcessEnv;
}

interface Place {
  hook: KubernetesHook;
  template: PodDraft;
  namespace: string;
  installationId: string;
}

/** A worker's pods: one for each attempt that it holds with the Kubernetes executor. */
export class Pods {
  readonly #options: PodsOptions;
  readonly #place: Place;
  readonly #closing = new AbortController();
  readonly #deletions = new Set<Promise<void>>();

  private constructor(options: PodsOptions, place: Place) {
    this.#options = options;
    this.#place = place;
  }

  /** Throws if the template is wrong, or if the cluster can't be used. */
  static async open(options: PodsOptions): Promise<Pods> {
    const { kubernetes, db } = options;
    const file = kubernetes.podTemplateFile;
    const template = await parsePodTemplate(await readFile(file, "utf8"), file);
    checkDraft(template);
    const hook = await KubernetesHook.open(kubernetes);
    const { installationId } = await db
      .selectFrom("millrace_engine.installation")
      .select("installation_id as installationId")
      .executeTakeFirstOrThrow();
    const namespace = template.metadata?.namespace ?? hook.namespace;
    const pods = new Pods(options, { hook, template, namespace, installationId });
    await pods.#sweep();
    void pods.#keepSweeping();
    return pods;
  }

  /** Stands in for the runner pool, for this one claim. */
  runnersFor(claim: Claim): Runners {
    let runner: Runner | undefined;
    return {
      run: (assignment) => (runner = this.#start(claim, { ...assignment, needsFreshRunner: true })),
      stop: (_assignment, reason, graceMs) => runner?.stop(reason, runner.isReady ? graceMs : 0),
    };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#deletions);
  }

  #start(claim: Claim, assignment: Assignment): Runner {
    const { kubernetes, lease, leaseSeconds } = this.#options;
    const { hook, namespace } = this.#place;
    const brief = JSON.parse(claim.brief) as AttemptBrief;
    const at = { namespace, name: uniquePodName(`${brief.dagId}-${brief.taskId}`) };
    let pod: PodProcess;
    const runner: Runner = new Runner(
      (events) =>
        (pod = new PodProcess({
          ...events,
          hook,
          at,
          lease,
          leaseSeconds,
          startTimeoutMs: kubernetes.startTimeoutSeconds * 1000,
          prepare: async (signal) => ({
            draft: this.#draft(claim, brief),
            frames: await this.#frames(claim, signal),
          }),
          onFault(reason, isLost) {
            if (isLost) assignment.onLost?.(reason);
            runner.stop(reason, 0);
          },
          deletePod: () => this.#delete(at),
        })),
      {
        onIdle() {
          runner.start(assignment);
          assignment.onOutput(
            Buffer.from(`[millrace] Running in the pod ${namespace}/${at.name}, on ${pod.nodeName}\n`),
          );
        },
        onGone(_runner, startFailure) {
          if (startFailure !== undefined) interrupt(assignment, startFailure);
        },
      },
    );
    return runner;
  }

  #draft({ pod, token }: Claim, brief: AttemptBrief): PodDraft {
    const { version, startTimeoutSeconds } = this.#options.kubernetes;
    return draftTaskPod({
      ...this.#place,
      config: pod ?? {},
      brief,
      token,
      version,
      waitSeconds: startTimeoutSeconds,
    });
  }

  async #frames({ versionKey }: Claim, signal: AbortSignal): Promise<ToPod[]> {
    const { db, baseUrl, secretsEnvironment = process.env } = this.#options;
    const { filename, code, data } = await patiently(
      () => readVersion(db, versionKey),
      () => !signal.aborted,
    );
    const { MILLRACE_SECRETS_BACKEND_OPTIONS } = secretsEnvironment;
    return [
      { type: "code", filename, content: code.toString("base64") },
      ...data.map((file): ToPod => ({ ...file, type: "file", content: file.content.toString("base64") })),
      {
        type: "launch",
        settings: { baseUrl, secretsBackend: backendName(secretsEnvironment) },
        environment: { MILLRACE_SECRETS_BACKEND_OPTIONS },
      },
    ];
  }

  #delete(at: PodName): void {
    const deletion = this.#place.hook
      .deletePod(at, AbortSignal.timeout(DELETE_TIMEOUT_MS))
      .catch((error: unknown) => {
        this.#options.log.warn(
          `Could not delete the pod ${at.name}, which is left to the sweep: ${describeError(error)}`,
        );
      })
      .finally(() => this.#deletions.delete(deletion));
    this.#deletions.add(deletion);
  }

  /** Deletes the pods whose attempts nobody holds. A pod is younger than its attempt, so pods are listed first. */
  async #sweep(): Promise<void> {
    const { hook, namespace, installationId } = this.#place;
    const { db, log } = this.#options;
    const { signal } = this.#closing;
    const tokenByName = new Map<string, string>();
    for await (const { metadata } of hook.listPods(
      namespace,
      `${INSTALLATION_LABEL}=${installationId}`,
      signal,
    )) {
      const token = metadata.labels?.[ATTEMPT_LABEL];
      if (token && !metadata.deletionTimestamp) tokenByName.set(metadata.name, token);
    }
    if (tokenByName.size === 0) return;
    const attempts = await db.selectFrom("millrace_engine.attempts").select("token").execute();
    const held = new Set(attempts.map(({ token }) => String(token)));
    for (const [name, token] of tokenByName) {
      if (held.has(token)) continue;
      log.info(`Deleting the pod ${name}, whose try is over`);
      await hook.deletePod({ name, namespace }, signal);
    }
  }

  async #keepSweeping(): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      await sleep(this.#options.leaseSeconds * 500, undefined, { signal })
        .then(() => this.#sweep())
        .catch((error: unknown) => {
          if (!signal.aborted) this.#options.log.warn(`Could not sweep pods: ${describeError(error)}`);
        });
    }
  }
}
