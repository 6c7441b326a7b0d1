// What a pod's status means, in words for the task's error.
import { setTimeout as sleep } from "node:timers/promises";
import type { KubernetesHook } from "./hook.ts";
import type { ContainerStatus, Pod } from "./manifest.ts";

/** Waiting won't mend these. */
const HOPELESS = ["InvalidImageName", "ErrImageNeverPull"];
const LONGEST_POLL_MS = 2000;

function phrase(state: { reason?: string; message?: string } | undefined): string {
  return [state?.reason, state?.message?.trim()].filter(Boolean).join(": ");
}

export function stateOf(pod: Pod, container: string): NonNullable<ContainerStatus["state"]> {
  return pod.status?.containerStatuses?.find(({ name }) => name === container)?.state ?? {};
}

export function hasEnded(pod: Pod, container: string): boolean {
  return stateOf(pod, container).terminated !== undefined || pod.status?.phase === "Failed";
}

function allStatuses({ status }: Pod): ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

function whyPending(pod: Pod): string {
  const scheduling = pod.status?.conditions?.find(({ type }) => type === "PodScheduled");
  if (!pod.spec.nodeName) return phrase(scheduling) || "no node has been chosen for it";
  const waits = allStatuses(pod).map(({ state }) => state?.waiting);
  return phrase(waits.find((wait) => wait?.message) ?? waits.find(Boolean)) || "its node has not started it";
}

/** Finishes the sentence "The pod NAME ...". A container's last words are its own output, so they are optional. */
export function howItEnded(pod: Pod | undefined, container: string, withLastWords = true): string {
  if (!pod) return "has vanished: it was deleted, or its node was";
  if (pod.status?.reason) return `was stopped (${phrase(pod.status)})`;
  const disruption = pod.status?.conditions?.find(
    (one) => one.type === "DisruptionTarget" && one.status === "True",
  );
  if (disruption) return `was stopped (${phrase(disruption)})`;
  if (pod.metadata.deletionTimestamp) return "was deleted";
  const failedInit = pod.status?.initContainerStatuses?.find(({ state }) => state?.terminated?.exitCode);
  const end = failedInit?.state?.terminated ?? stateOf(pod, container).terminated;
  if (!end) return "has failed";
  const reason = ["Error", "Completed"].includes(end.reason ?? "") ? undefined : end.reason;
  const detail = phrase({ reason, message: withLastWords ? end.message : undefined });
  const subject = failedInit ? `has an init container, ${failedInit.name}, that ` : "";
  return `${subject}exited with code ${end.exitCode}${detail && ` (${detail})`}`;
}

/** The pod did not start, and is of no more use. */
export class PodStartError extends Error {}

export interface StartWait {
  name: string;
  namespace: string;
  container: string;
  timeoutMs: number;
  signal: AbortSignal;
  onWaiting?: (reason: string) => void;
}

/** Returns the pod once the container runs or has ended. */
export async function waitForStart(hook: KubernetesHook, wait: StartWait): Promise<Pod> {
  const { name, container, timeoutMs, signal } = wait;
  const deadline = performance.now() + timeoutMs;
  let lastReason = "";
  for (let delayMs = 100; ; delayMs = Math.min(delayMs * 1.3, LONGEST_POLL_MS)) {
    const pod = await hook.readPod(wait, signal);
    if (!pod || pod.metadata.deletionTimestamp)
      throw new PodStartError(`Before it started, the pod ${name} ${howItEnded(pod, container)}.`);
    if (stateOf(pod, container).running || hasEnded(pod, container)) return pod;
    const reason = whyPending(pod);
    if (allStatuses(pod).some(({ state }) => HOPELESS.includes(state?.waiting?.reason ?? "")))
      throw new PodStartError(`The pod ${name} can't start: ${reason}`);
    if (performance.now() >= deadline)
      throw new PodStartError(`The pod ${name} did not start within ${timeoutMs / 1000} s: ${reason}`);
    if (reason !== lastReason) wait.onWaiting?.((lastReason = reason));
    await sleep(Math.min(delayMs, Math.max(0, deadline - performance.now())), undefined, { signal });
  }
}
