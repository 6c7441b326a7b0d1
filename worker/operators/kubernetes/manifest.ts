// As much of a pod's manifest as Millrace reads. The API server checks the rest, and refuses a field that it doesn't know.
import { randomBytes } from "node:crypto";

export const MAIN_CONTAINER = "base";

export type Fields = Record<string, unknown>;

export interface ContainerStatus {
  name: string;
  state?: {
    waiting?: { reason?: string; message?: string };
    running?: object;
    terminated?: { exitCode: number; reason?: string; message?: string };
  };
}

export interface Pod {
  metadata: {
    name: string;
    namespace: string;
    labels?: Record<string, string>;
    creationTimestamp?: string;
    deletionTimestamp?: string;
  };
  spec: { nodeName?: string; containers: { name: string }[] };
  status?: {
    phase?: string;
    reason?: string;
    message?: string;
    conditions?: { type: string; status: string; reason?: string; message?: string }[];
    initContainerStatuses?: ContainerStatus[];
    containerStatuses?: ContainerStatus[];
  };
}

export interface PodDraft {
  metadata?: { name?: string; namespace?: string } & Fields;
  spec?: { containers?: ({ name?: string } & Fields)[] } & Fields;
}

const REPLACED_LISTS = ["command", "args"];

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function keyOf(item: unknown): unknown {
  return isFields(item) ? (item.mountPath ?? item.name) : undefined;
}

function mergeLists(under: unknown[], over: unknown[], field: string): unknown[] {
  const merged = [...under];
  for (const item of over) {
    const at = keyOf(item) === undefined ? -1 : under.findIndex((other) => keyOf(other) === keyOf(item));
    // A variable or a volume has one source, so two can't be blended.
    if (at >= 0) merged[at] = /containers$/i.test(field) ? mergeValues(merged[at], item, "") : item;
    else merged.push(item);
  }
  return merged;
}

function mergeValues(under: unknown, over: unknown, field: string): unknown {
  if (over === undefined) return under;
  if (Array.isArray(under) && Array.isArray(over) && !REPLACED_LISTS.includes(field))
    return mergeLists(under, over, field);
  if (!isFields(under) || !isFields(over)) return over;
  const laid = Object.entries(over).map(([name, value]) => [name, mergeValues(under[name], value, name)]);
  return { ...under, ...Object.fromEntries(laid) };
}

/** Later drafts win. Objects merge by field, containers by name, and other lists grow, except a command. */
export function mergePods(...drafts: (PodDraft | undefined)[]): PodDraft {
  return drafts.reduce<unknown>((under, over) => mergeValues(under, over, ""), {}) as PodDraft;
}

/** Reads a pod template's YAML or JSON. */
export async function parsePodTemplate(text: string, origin: string): Promise<PodDraft> {
  const { parse } = await import("yaml");
  let template: unknown;
  try {
    template = parse(text);
  } catch (cause) {
    throw new Error(`${origin} is not YAML: ${(cause as Error).message}`, { cause });
  }
  if (isFields(template) && (template.kind ?? "Pod") === "Pod" && isFields(template.spec)) return template;
  throw new Error(`${origin} must hold a Pod, with a spec.`);
}

/** A name that Kubernetes takes, and that no other pod has. */
export function uniquePodName(wish: string): string {
  const stem = wish
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 52)
    .replace(/^-|-$/g, "");
  return `${stem || "task"}-${randomBytes(5).toString("hex")}`;
}

/** Ids can be any text, which a label can't hold. So labels have what fits, and annotations the whole. */
export function describeTask(task: {
  dagId: string;
  runId: string;
  taskId: string;
  mapIndex: number;
  tryNumber: number;
}): { labels: Record<string, string>; annotations: Record<string, string> } {
  const annotations = {
    dag_id: task.dagId,
    run_id: task.runId,
    task_id: task.taskId,
    try_number: String(task.tryNumber),
    ...(task.mapIndex >= 0 && { map_index: String(task.mapIndex) }),
  };
  const fit = (text: string): string =>
    text
      .replace(/[^\w.-]/g, "")
      .slice(0, 63)
      .replace(/^[_.-]+|[_.-]+$/g, "");
  return {
    annotations,
    labels: Object.fromEntries(Object.entries(annotations).map(([name, text]) => [name, fit(text)])),
  };
}
