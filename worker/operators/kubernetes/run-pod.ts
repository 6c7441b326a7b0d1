import { setTimeout as sleep } from "node:timers/promises";
import { type Context, defer, toMilliseconds } from "../../index.ts";
import { identityOf, INSTANCE_LABEL, judgeExit, SERIES_LABEL } from "../docker/index.ts";
import { draftPod } from "./draft.ts";
import { type ClusterOptions, kubernetesHook, type KubernetesHook, type PodName } from "./hook.ts";
import { describeTask, mergePods, type Pod, uniquePodName } from "./manifest.ts";
import type { KubernetesPodOptions } from "./options.ts";
import { copyLog, type LogPosition } from "./pod-log.ts";
import { hasEnded, howItEnded, PodStartError, stateOf, waitForStart } from "./status.ts";
import { parseXcom, readXcom, releaseSidecar, SIDECAR } from "./xcom.ts";

/** On a pod that is kept, so that no retry takes it for unfinished work. The name is Airflow's. */
const CHECKED_LABEL = "already_checked";
const LONGEST_POLL_MS = 2000;
const LAST_READ_TRIES = 4;

/** What the task needs to go on after deferring. */
interface Followed extends PodName {
  container: string;
  position: LogPosition;
}

/** Options are not at hand in `onKill`, so the way to the cluster is saved too. */
type Deferred = Followed & ClusterOptions;

interface Job {
  hook: KubernetesHook;
  options: KubernetesPodOptions;
  context: Context;
}

function startupTimeoutMs({ startupTimeoutSeconds = 120 }: KubernetesPodOptions): number {
  return startupTimeoutSeconds * 1000;
}

/** Returns an earlier try's pod that is worth going on with. Other unfinished ones end before anything new starts. */
async function takeOver(
  { hook, options, context }: Job,
  namespace: string,
  container: string,
): Promise<Pod | undefined> {
  const { instance, series } = identityOf(context);
  const selector = `${INSTANCE_LABEL}=${instance},!${CHECKED_LABEL}`;
  let found: Pod | undefined;
  for await (const pod of hook.listPods(namespace, selector, context.signal)) {
    const hasFailed = hasEnded(pod, container) && stateOf(pod, container).terminated?.exitCode !== 0;
    const isOurs = pod.metadata.labels?.[SERIES_LABEL] === series && !pod.metadata.deletionTimestamp;
    if (isOurs && !hasFailed && !found && options.reattachOnRestart !== false) {
      found = pod;
      continue;
    }
    const { name } = pod.metadata;
    console.log(`Deleting the pod ${name}, which an earlier try left.`);
    await hook.deletePod(pod.metadata, context.signal);
    const deadline = performance.now() + startupTimeoutMs(options);
    for (let left: Pod | undefined = pod; left && !hasEnded(left, container);) {
      if (performance.now() > deadline)
        throw new Error(`An earlier try's pod, ${name}, has still not stopped.`);
      await sleep(250, undefined, { signal: context.signal });
      left = await hook.readPod(pod.metadata, context.signal);
    }
  }
  return found;
}

async function findOrCreate(job: Job): Promise<Followed> {
  const { hook, options, context } = job;
  const { draft, container } = await draftPod(options);
  const namespace = draft.metadata?.namespace ?? hook.namespace;
  const found = await takeOver(job, namespace, container);
  const name = found?.metadata.name ?? uniquePodName(draft.metadata?.name ?? context.taskId);
  if (!found) {
    const { instance, series } = identityOf(context);
    const identity = { metadata: { labels: { [INSTANCE_LABEL]: instance, [SERIES_LABEL]: series } } };
    context.signal.throwIfAborted();
    // Not cut short by a kill, or nobody would know whether there is a pod to delete.
    await hook.createPod(mergePods(draft, { metadata: describeTask(context) }, identity), {
      name,
      namespace,
    });
  }
  console.log(`${found ? "Reattached to" : "Created"} the pod ${namespace}/${name}.`);
  return { name, namespace, container, position: { time: "", count: 0, bytes: 0 } };
}

/** Copies the log until the container has ended or the pod is gone, or defers. */
async function follow({ hook, options, context }: Job, followed: Followed): Promise<Pod | undefined> {
  const { deferAfter, pollInterval = { seconds: 30 }, getLogs = true } = options;
  const stayMs = context.resume ? 0 : deferAfter && toMilliseconds(deferAfter);
  const leaveAt = performance.now() + (stayMs ?? Infinity);
  let lastProblem = "";
  let lastReads = 0;
  for (let delayMs = 50; ; delayMs = Math.min(delayMs * 2, LONGEST_POLL_MS)) {
    // The status is read first, so that a log read after an end is whole.
    const pod = await hook.readPod(followed, context.signal);
    if (!pod) return undefined;
    const isOver = hasEnded(pod, followed.container);
    const msLeft = Math.min(Math.ceil(leaveAt - performance.now()), 2 ** 31 - 1);
    const follows = !isOver && msLeft > 0;
    const timeUp = AbortSignal.timeout(follows ? msLeft : 2 ** 31 - 1);
    let isWhole = true;
    if (getLogs) {
      const signal = AbortSignal.any([context.signal, timeUp]);
      await copyLog(hook, followed, followed.position, follows, signal).catch(({ message }: Error) => {
        isWhole = false;
        if (!signal.aborted && message !== lastProblem)
          console.log(`The pod's log broke off: ${(lastProblem = message)}`);
      });
    }
    context.signal.throwIfAborted();
    if (isOver && (isWhole || ++lastReads === LAST_READ_TRIES)) return pod;
    if (!isOver && !follows) {
      const { kubernetesConnId, inCluster, configFile, clusterContext } = options;
      const state: Deferred = { ...followed, kubernetesConnId, inCluster, configFile, clusterContext };
      defer({ delay: pollInterval, state });
    }
    await sleep(delayMs, undefined, { signal: context.signal });
  }
}

async function finish({ hook, options }: Job, followed: Followed, hasSucceeded: boolean): Promise<void> {
  const { onFinishAction = "delete_pod", doXcomPush } = options;
  if (onFinishAction === "delete_pod" || (onFinishAction === "delete_succeeded_pod" && hasSucceeded))
    return hook.deletePod(followed);
  await hook.labelPod(followed, { [CHECKED_LABEL]: "True" });
  if (doXcomPush) await releaseSidecar(hook, followed);
}

async function see(job: Job, followed: Followed): Promise<unknown> {
  const { hook, options, context } = job;
  const { name, container } = followed;
  const wait = { ...followed, timeoutMs: startupTimeoutMs(options), signal: context.signal };
  if (!context.resume) {
    await context.xcomPush("pod_name", name);
    await context.xcomPush("pod_namespace", followed.namespace);
    await waitForStart(hook, {
      ...wait,
      onWaiting: (reason) => console.log(`The pod is waiting: ${reason}`),
    });
  }
  const pod = await follow(job, followed);
  const code = pod && stateOf(pod, container).terminated?.exitCode;
  // A program that exits with 0 when it is told to stop has still not done its work.
  const wasStopped = code === undefined || Boolean(pod?.status?.reason ?? pod?.metadata.deletionTimestamp);
  const hasSucceeded = code === 0 && !wasStopped;
  let result: Buffer | undefined;
  if (hasSucceeded && options.doXcomPush) {
    await waitForStart(hook, { ...wait, container: SIDECAR });
    result = await readXcom(hook, followed);
  }
  // The work is done, and a retry would do it again.
  await finish(job, followed, hasSucceeded).catch((error: Error) => {
    console.log(`Could not tidy up the pod ${name}: ${error.message}`);
  });
  const account = `The pod ${name} ${howItEnded(pod, container)}.`;
  if (wasStopped) throw new Error(account);
  judgeExit(code, options.skipOnExitCode, account);
  return result && parseXcom(result);
}

/** When the cluster can't be reached the pod is left as it is, for a retry to find. */
export async function runPod(options: KubernetesPodOptions, context: Context): Promise<unknown> {
  const job = { hook: await kubernetesHook(options), options, context };
  let finding: Promise<Followed> | undefined;

  async function work(): Promise<unknown> {
    finding = context.resume ? Promise.resolve(context.resume.state as Followed) : findOrCreate(job);
    const followed = await finding;
    return see(job, followed).catch(async (error: unknown) => {
      // One that didn't start in time might still start, with nobody watching.
      if (error instanceof PodStartError) await job.hook.deletePod(followed);
      throw error;
    });
  }

  return context.cancelOnKill(work, async () => {
    const followed = await finding?.catch(() => undefined);
    if (followed) await job.hook.deletePod(followed);
  });
}

export async function deleteDeferredPod(state: unknown): Promise<void> {
  const pod = state as Deferred;
  await (await kubernetesHook(pod)).deletePod(pod);
  console.log(`Deleted the pod ${pod.namespace}/${pod.name}.`);
}
