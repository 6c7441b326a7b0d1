import type { Markup, OperatorSpec, Span } from "../../index.ts";
import { commandLineMarkup } from "../docker/index.ts";
import type { ClusterOptions } from "./hook.ts";
import type { Fields } from "./manifest.ts";

export const FINISH_ACTIONS = ["delete_pod", "delete_succeeded_pod", "keep_pod"] as const;

export interface PodSecret {
  deployType: "env" | "volume";
  /** The variable's name or the folder. Left out for "env", every key becomes a variable. */
  deployTarget?: string;
  secret: string;
  key?: string;
}

/** Objects and lists of them are written as in a manifest. */
export interface KubernetesPodOptions extends ClusterOptions {
  image?: string;
  cmds?: readonly string[];
  arguments?: readonly string[];
  /** A random ending is added. Default: the task's id. */
  name?: string;
  namespace?: string;
  envVars?: Fields | readonly Fields[];
  envFrom?: readonly Fields[];
  secrets?: readonly PodSecret[];
  configmaps?: readonly string[];
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  containerResources?: Fields;
  containerSecurityContext?: Fields;
  imagePullPolicy?: "Always" | "IfNotPresent" | "Never";
  imagePullSecrets?: string | readonly string[];
  ports?: readonly Fields[];
  volumeMounts?: readonly Fields[];
  volumes?: readonly Fields[];
  initContainers?: readonly Fields[];
  affinity?: Fields;
  nodeSelector?: Record<string, string>;
  tolerations?: readonly Fields[];
  securityContext?: Fields;
  serviceAccountName?: string;
  priorityClassName?: string;
  hostnetwork?: boolean;
  activeDeadlineSeconds?: number;
  terminationGracePeriod?: number;
  /** A YAML file, which the other options are laid over. */
  podTemplateFile?: string;
  fullPodSpec?: Fields;
  /** Default: 120. */
  startupTimeoutSeconds?: number;
  /** Default: true. */
  getLogs?: boolean;
  /** True adds a sidecar, and makes /airflow/xcom/return.json the result. */
  doXcomPush?: boolean;
  /** Default: "alpine". */
  xcomSidecarImage?: string;
  skipOnExitCode?: number | readonly number[];
  /** Default: "delete_pod". */
  onFinishAction?: (typeof FINISH_ACTIONS)[number];
  /** Default: true. False replaces an earlier try's pod. */
  reattachOnRestart?: boolean;
  /** Once the pod has run this long, the task gives up its slot between looks at it. */
  deferAfter?: Span;
  /** The time between those looks. Default: 30 seconds. */
  pollInterval?: Span;
}

/** Kubernetes expands $(NAME) in commands and variables, and reads $$ as $. */
const escapeValue = (text: string): string => text.split("$").join("$$");

const commandLine = commandLineMarkup({ programOption: "cmds", environmentOption: "envVars", escapeValue });

const variables: Markup = {
  write: (pieces) => pieces.map(({ text, isCode }) => (isCode ? text : escapeValue(text))).join(""),
};

const inContainer = commandLineMarkup({ programOption: "command", environmentOption: "env", escapeValue });

/** The same rules, for containers that are written as in a manifest. */
const manifest: Markup = {
  write(pieces, path, written) {
    if (path.at(-3) === "env" && path.at(-1) === "value") return variables.write(pieces, path, written);
    if (path.at(-2) !== "command" && path.at(-2) !== "args") return pieces.map(({ text }) => text).join("");
    const container = path.slice(0, -2).reduce((part, step) => (part[step] ?? {}) as Fields, written);
    return inContainer.write(pieces, path.slice(-2), container);
  },
};

const text = { kind: "text" } as const;
const object = { kind: "object" } as const;
const list = { kind: "any" } as const;
const flag = { kind: "boolean" } as const;
const number = { kind: "number" } as const;

export const POD_OPTIONS: OperatorSpec<KubernetesPodOptions, unknown>["options"] = {
  kubernetesConnId: text,
  inCluster: flag,
  configFile: text,
  clusterContext: text,
  image: text,
  cmds: { kind: "texts", markup: commandLine, knownAs: ["command"] },
  arguments: { kind: "texts", markup: commandLine, knownAs: ["args"] },
  name: text,
  namespace: text,
  envVars: { kind: "any", markup: variables, knownAs: ["env"] },
  envFrom: list,
  secrets: list,
  configmaps: { kind: "texts" },
  labels: object,
  annotations: object,
  containerResources: { ...object, knownAs: ["resources"] },
  containerSecurityContext: object,
  imagePullPolicy: text,
  imagePullSecrets: { kind: "texts" },
  ports: list,
  volumeMounts: list,
  volumes: list,
  initContainers: { ...list, markup: manifest },
  affinity: object,
  nodeSelector: object,
  tolerations: list,
  securityContext: object,
  serviceAccountName: text,
  priorityClassName: text,
  hostnetwork: flag,
  activeDeadlineSeconds: number,
  terminationGracePeriod: number,
  podTemplateFile: text,
  fullPodSpec: { ...object, markup: manifest, knownAs: ["podTemplateDict"] },
  startupTimeoutSeconds: number,
  getLogs: flag,
  doXcomPush: flag,
  xcomSidecarImage: text,
  skipOnExitCode: { kind: "integers" },
  onFinishAction: { ...text, knownAs: ["isDeleteOperatorPod"] },
  reattachOnRestart: flag,
  deferAfter: { kind: "duration", knownAs: ["deferrable"] },
  pollInterval: { kind: "duration" },
};

const LISTS = [
  "cmds",
  "arguments",
  "envFrom",
  "secrets",
  "configmaps",
  "ports",
  "volumeMounts",
  "volumes",
] as const;

export function checkPodOptions(options: KubernetesPodOptions): void {
  if (!options.image && !options.podTemplateFile && !options.fullPodSpec)
    throw new Error("image is required, unless podTemplateFile or fullPodSpec gives one.");
  if (options.onFinishAction && !FINISH_ACTIONS.includes(options.onFinishAction))
    throw new Error(`onFinishAction must be one of ${FINISH_ACTIONS.join(", ")}.`);
  const notList = LISTS.find((name) => options[name] != null && !Array.isArray(options[name]));
  if (notList) throw new Error(`${notList} must be a list.`);
  if (options.envVars != null && typeof options.envVars !== "object")
    throw new Error("envVars must be an object, or a list as in a manifest.");
  for (const { deployType, deployTarget, key } of options.secrets ?? []) {
    const isWhole = deployType === "volume" ? deployTarget : deployType === "env" && !deployTarget === !key;
    if (!isWhole) {
      throw new Error(
        'each of secrets needs deployType "volume" with a deployTarget, or "env" with both deployTarget and key or neither.',
      );
    }
  }
}
