import type { OperatorSpec } from "../../index.ts";
import { commandLineMarkup } from "./containers/command-line.ts";
import type { DockerHookOptions } from "./hook.ts";

const REMOVALS = ["never", "success", "force"] as const;
const MOUNT_FIELDS = ["type", "source", "target", "readOnly"];
const SIZE = /^(\d+(?:\.\d+)?)\s*([kmg]?)i?b?$/i;

export interface Mount {
  /** Default: "volume". */
  type?: "bind" | "volume" | "tmpfs";
  source?: string;
  target: string;
  readOnly?: boolean;
}

export interface DockerOptions extends DockerHookOptions {
  image: string;
  /** A list of arguments, or a text that is split into them. No shell reads it. */
  command?: string | readonly string[];
  entrypoint?: string | readonly string[];
  environment?: Record<string, unknown>;
  /** Like `environment`, and masked in the log. */
  privateEnvironment?: Record<string, unknown>;
  containerName?: string;
  forcePull?: boolean;
  /** When the container is removed after its end. Default: "force", which is always. */
  autoRemove?: (typeof REMOVALS)[number];
  /** The result is every line of standard output, and not the last. */
  xcomAll?: boolean;
  skipOnExitCode?: number | readonly number[];
  /** Default: true. False replaces an earlier try's container. */
  reattachOnRestart?: boolean;
  mounts?: readonly Mount[];
  /** A weight against other containers, not a limit. */
  cpus?: number;
  /** Bytes, or a text such as "512m". */
  memLimit?: number | string;
  shmSize?: number | string;
  user?: string;
  workingDir?: string;
  hostname?: string;
  networkMode?: string;
  dns?: readonly string[];
  extraHosts?: Record<string, string>;
  /** The host's port for each of the container's. */
  portBindings?: Record<string, number>;
  capAdd?: readonly string[];
  privileged?: boolean;
  labels?: Record<string, string>;
  /** Any other field of the Engine API's HostConfig, such as DeviceRequests. */
  hostConfig?: Record<string, unknown>;
}

const text = { kind: "text" } as const;
const object = { kind: "object" } as const;
const flag = { kind: "boolean" } as const;
const markup = commandLineMarkup({ programOption: "entrypoint", environmentOption: "environment" });

export const DOCKER_OPTIONS: OperatorSpec<DockerOptions, unknown>["options"] = {
  image: { ...text, required: true },
  command: { kind: "texts", markup },
  entrypoint: { kind: "texts", markup },
  environment: { ...object, knownAs: ["env"] },
  privateEnvironment: object,
  containerName: text,
  forcePull: flag,
  autoRemove: text,
  xcomAll: flag,
  skipOnExitCode: { kind: "integers" },
  reattachOnRestart: flag,
  mounts: { kind: "any", knownAs: ["volumes"] },
  cpus: { kind: "number" },
  memLimit: { kind: "any" },
  shmSize: { kind: "any" },
  user: text,
  workingDir: text,
  hostname: text,
  networkMode: text,
  dns: { kind: "texts" },
  extraHosts: object,
  portBindings: object,
  capAdd: { kind: "texts" },
  privileged: flag,
  labels: object,
  hostConfig: object,
  dockerUrl: text,
  dockerConnId: text,
  apiVersion: text,
  tlsCaCert: text,
  tlsClientCert: text,
  tlsClientKey: text,
};

export function bytesOf(option: string, size: number | string | undefined): number | undefined {
  if (size == null) return undefined;
  const [, amount, unit = ""] = SIZE.exec(String(size).trim()) ?? [];
  if (!amount) throw new Error(`${option} must be a number of bytes, or a size such as "512m" or "2g".`);
  return Math.round(Number(amount) * 1024 ** ["", "k", "m", "g"].indexOf(unit.toLowerCase()));
}

export function checkDockerOptions({ autoRemove, memLimit, shmSize, mounts }: DockerOptions): void {
  if (autoRemove && !REMOVALS.includes(autoRemove))
    throw new Error(`autoRemove must be one of ${REMOVALS.join(", ")}.`);
  bytesOf("memLimit", memLimit);
  bytesOf("shmSize", shmSize);
  // The Engine API ignores what it doesn't know, so a misspelt readOnly would make a mount writable.
  const isMount = (mount: Mount): boolean =>
    Boolean(mount.target) && Object.keys(mount).every((field) => MOUNT_FIELDS.includes(field));
  if (mounts && !(Array.isArray(mounts) && mounts.every(isMount)))
    throw new Error(`mounts must be a list of { ${MOUNT_FIELDS.join(", ")} }, each with a target.`);
}
