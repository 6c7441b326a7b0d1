// millrace/kubernetes
import { defineOperator } from "../../index.ts";
import { checkPodOptions, type KubernetesPodOptions, POD_OPTIONS } from "./options.ts";
import { deleteDeferredPod, runPod } from "./run-pod.ts";

export { type ClusterOptions, KubernetesError, type KubernetesHook, kubernetesHook } from "./hook.ts";
export type { Pod } from "./manifest.ts";
export type { KubernetesPodOptions, PodSecret } from "./options.ts";

/** Runs a pod to its end, with its log as the task's. */
export const kubernetesPod = defineOperator<KubernetesPodOptions, unknown>({
  name: "kubernetesPod",
  options: POD_OPTIONS,
  validate: checkPodOptions,
  execute: runPod,
  onKill: deleteDeferredPod,
});
