import {
  describeTask,
  MAIN_CONTAINER,
  mergePods,
  type PodDraft,
} from "../../operators/kubernetes/manifest.ts";
import type { AttemptBrief } from "../../sdk/attempt.ts";
import type { ExecutorConfig } from "../../sdk/options.ts";

export const INSTALLATION_LABEL = "millrace-installation";
export const ATTEMPT_LABEL = "millrace-attempt";

/** The image must have `millrace` on its PATH, and the project as its working directory. */
export const BRIDGE_COMMAND = ["millrace", "task-pod", "bridge"];

const WITHHELD = ["MILLRACE_DATABASE_URL", "MILLRACE_SECRET_KEY"];

const DEFAULTS: PodDraft = {
  // A task has no business with the cluster unless its template says so.
  spec: {
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    containers: [{ name: MAIN_CONTAINER }],
  },
};

export interface PodOrder {
  template: PodDraft;
  config: ExecutorConfig;
  brief: AttemptBrief;
  installationId: string;
  token: number;
  version: string;
  waitSeconds: number;
}

/** Throws what is wrong with a template, or with what a task has laid over it. */
export function checkDraft({ spec }: PodDraft): void {
  const main = spec?.containers?.find(({ name }) => name === MAIN_CONTAINER);
  if (!main?.image) throw new Error(`The pod needs a container named "${MAIN_CONTAINER}", with an image.`);
  const names = (Array.isArray(main.env) ? (main.env as { name?: string }[]) : []).map(({ name }) => name);
  const withheld = WITHHELD.find((name) => names.includes(name));
  if (withheld)
    throw new Error(`A task's pod must not be given ${withheld}. It asks its worker for what it needs.`);
}

export function draftTaskPod(order: PodOrder): PodDraft {
  const { image, resources, podOverride } = order.config;
  if (podOverride?.metadata?.namespace !== undefined)
    throw new Error("A task can't choose its pod's namespace. Give it a queue whose workers use that one.");
  // As arguments, so that the image's init process stays the entry point.
  const args = ["millrace", "task-pod", "agent", order.version, String(order.waitSeconds)];
  const labels = { [INSTALLATION_LABEL]: order.installationId, [ATTEMPT_LABEL]: String(order.token) };
  const draft = mergePods(
    DEFAULTS,
    order.template,
    podOverride,
    { metadata: describeTask(order.brief) },
    {
      metadata: { labels },
      spec: {
        restartPolicy: "Never",
        containers: [
          { name: MAIN_CONTAINER, image, resources, args, terminationMessagePolicy: "FallbackToLogsOnError" },
        ],
      },
    },
  );
  checkDraft(draft);
  return draft;
}
