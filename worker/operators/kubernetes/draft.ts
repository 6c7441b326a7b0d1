import { readFile } from "node:fs/promises";
import { environmentEntries } from "../docker/index.ts";
import { type Fields, MAIN_CONTAINER, mergePods, parsePodTemplate, type PodDraft } from "./manifest.ts";
import type { KubernetesPodOptions, PodSecret } from "./options.ts";
import { xcomSidecar } from "./xcom.ts";

function withSecret(
  { deployType, deployTarget, secret, key }: PodSecret,
  index: number,
  name: string,
): PodDraft {
  if (deployType === "volume") {
    const volume = `secret-${index}`;
    const volumeMounts = [{ name: volume, mountPath: deployTarget, readOnly: true }];
    return {
      spec: {
        volumes: [{ name: volume, secret: { secretName: secret } }],
        containers: [{ name, volumeMounts }],
      },
    };
  }
  const source = deployTarget
    ? { env: [{ name: deployTarget, valueFrom: { secretKeyRef: { name: secret, key } } }] }
    : { envFrom: [{ secretRef: { name: secret } }] };
  return { spec: { containers: [{ name, ...source }] } };
}

function fromOptions(options: KubernetesPodOptions, name: string): PodDraft {
  const { envVars, configmaps = [], envFrom = [], imagePullSecrets = [] } = options;
  const container = {
    name,
    image: options.image,
    command: options.cmds,
    args: options.arguments,
    env: Array.isArray(envVars)
      ? envVars
      : environmentEntries(envVars as Fields | undefined).map(([name, value]) => ({ name, value })),
    envFrom: [...envFrom, ...configmaps.map((name) => ({ configMapRef: { name } }))],
    resources: options.containerResources,
    securityContext: options.containerSecurityContext,
    imagePullPolicy: options.imagePullPolicy,
    ports: options.ports,
    volumeMounts: options.volumeMounts,
  };
  const pullSecrets = [imagePullSecrets].flat().flatMap((names) => names.split(","));
  return {
    metadata: {
      name: options.name,
      namespace: options.namespace,
      labels: options.labels,
      annotations: options.annotations,
    },
    spec: {
      containers: [container],
      imagePullSecrets: pullSecrets.map((name) => ({ name: name.trim() })),
      volumes: options.volumes,
      initContainers: options.initContainers,
      affinity: options.affinity,
      nodeSelector: options.nodeSelector,
      tolerations: options.tolerations,
      securityContext: options.securityContext,
      serviceAccountName: options.serviceAccountName,
      priorityClassName: options.priorityClassName,
      hostNetwork: options.hostnetwork,
      activeDeadlineSeconds: options.activeDeadlineSeconds,
      terminationGracePeriodSeconds: options.terminationGracePeriod,
      // A retry is the task's business, and a restart would hide the exit code.
      restartPolicy: "Never",
    },
  };
}

/** The pod that the options describe. Its first container is the task's. */
export async function draftPod(
  options: KubernetesPodOptions,
): Promise<{ draft: PodDraft; container: string }> {
  const { podTemplateFile, fullPodSpec, secrets = [], doXcomPush, xcomSidecarImage = "alpine" } = options;
  const text = podTemplateFile && (await readFile(podTemplateFile, "utf8"));
  const base = mergePods(
    text === undefined ? {} : await parsePodTemplate(text, "podTemplateFile"),
    fullPodSpec,
  );
  const container = base.spec?.containers?.[0]?.name ?? MAIN_CONTAINER;
  const draft = mergePods(
    base,
    fromOptions(options, container),
    ...secrets.map((secret, index) => withSecret(secret, index, container)),
    doXcomPush ? xcomSidecar(container, xcomSidecarImage) : undefined,
  );
  return { draft, container };
}
