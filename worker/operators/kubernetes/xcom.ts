// Airflow's convention: the container writes JSON to a shared folder, and a sidecar keeps the pod up until it is read.
import { parseJson } from "../../index.ts";
import type { KubernetesHook, PodName } from "./hook.ts";
import type { PodDraft } from "./manifest.ts";

const FOLDER = "/airflow/xcom";
const FILE = `${FOLDER}/return.json`;
export const SIDECAR = "airflow-xcom-sidecar";
const LARGEST_BYTES = 16 * 1024 * 1024;
const EXEC_TIMEOUT_MS = 120_000;

export function xcomSidecar(container: string, image: string): PodDraft {
  const volumeMounts = [{ name: "xcom", mountPath: FOLDER }];
  const idle = `trap "exit 0" INT TERM; until [ -e ${FOLDER}/.read ]; do sleep 1 & wait; done`;
  const resources = { requests: { cpu: "1m", memory: "10Mi" } };
  return {
    spec: {
      volumes: [{ name: "xcom", emptyDir: {} }],
      containers: [
        { name: container, volumeMounts },
        { name: SIDECAR, image, command: ["sh", "-c", idle], volumeMounts, resources },
      ],
    },
  };
}

async function inSidecar(hook: KubernetesHook, pod: PodName, script: string): Promise<Buffer> {
  const streams: Buffer[][] = [[], [], [], []];
  const socket = await hook.exec(pod, {
    container: SIDECAR,
    command: ["sh", "-c", script],
    onData: (stream, data) => streams[stream]?.push(data),
    signal: AbortSignal.timeout(EXEC_TIMEOUT_MS),
  });
  await new Promise((resolve) => socket.once("close", resolve));
  const [, output = Buffer.alloc(0), errors, status] = streams.map((parts) => Buffer.concat(parts));
  // Without the final status, the output may be cut short.
  if (/"status":\s*"Success"/.test(String(status))) return output;
  throw new Error(
    `Could not read ${FILE} in the pod ${pod.name}: ${String(errors).trim() || "the connection broke"}`,
  );
}

/** The file's text, which is empty if there is none. */
export async function readXcom(hook: KubernetesHook, pod: PodName): Promise<Buffer> {
  return inSidecar(hook, pod, `if [ -e ${FILE} ]; then head -c ${LARGEST_BYTES + 1} ${FILE}; fi`);
}

export function parseXcom(bytes: Buffer): unknown {
  if (bytes.length > LARGEST_BYTES) throw new Error(`${FILE} is larger than ${LARGEST_BYTES / 2 ** 20} MiB.`);
  const text = new TextDecoder().decode(bytes).trim();
  const inexact = (source: string): never => {
    throw new RangeError(`${FILE} holds ${source}, which would lose digits. Write it as text.`);
  };
  try {
    return text === "" ? undefined : parseJson(text, { inexact });
  } catch (error) {
    // The parser's message quotes a piece of the file, and a piece of a secret would not be masked.
    throw error instanceof SyntaxError ? new Error(`${FILE} is not JSON.`) : error;
  }
}

/** Lets a pod that is kept come to its end. */
export async function releaseSidecar(hook: KubernetesHook, pod: PodName): Promise<void> {
  await inSidecar(hook, pod, `: > ${FOLDER}/.read`);
}
