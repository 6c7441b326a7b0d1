import { type Command, InvalidArgumentError, Option } from "commander";
import type { Executor } from "../sdk/options.ts";
import { integerFrom, nameList } from "./input/values.ts";
import { type WorkerFlags, workerPart } from "./services/parts.ts";
import { serve, serviceCommand, type ServiceFlags } from "./services/serve.ts";
import { UsageError } from "./terminal/failure.ts";
import { installedVersion } from "./version.ts";

interface PodFlags {
  podTemplate?: string;
  podStartTimeout: number;
  kubeConfig?: string;
  kubeContext?: string;
}

function executorList(text: string): Executor[] {
  const names = nameList(text);
  if (names.every((name) => name === "local" || name === "kubernetes")) return names;
  throw new InvalidArgumentError("Give local, kubernetes or local,kubernetes.");
}

function kubernetesFrom(flags: WorkerFlags & PodFlags): WorkerFlags["kubernetes"] {
  const { executors = [], podTemplate } = flags;
  if (executors.includes("kubernetes") !== Boolean(podTemplate))
    throw new UsageError("--pod-template and kubernetes in --executors go together: give both or neither.");
  if (!podTemplate) return undefined;
  return {
    podTemplateFile: podTemplate,
    startTimeoutSeconds: flags.podStartTimeout,
    configFile: flags.kubeConfig,
    clusterContext: flags.kubeContext,
    version: installedVersion(),
  };
}

export function slotsOption(): Option {
  return new Option("--slots <count>", "how many tasks may run at once (default: 16)").argParser(
    integerFrom(1),
  );
}

export function registerWorker(program: Command): void {
  serviceCommand(program, "worker")
    .description("Run tasks")
    .addOption(slotsOption())
    .option("-q, --queues <names>", "take only these queues' tasks, such as a,b (default: all)", nameList)
    .option(
      "--executors <names>",
      "take these executors' tasks: local, kubernetes or both (default: local)",
      executorList,
    )
    .option("--pod-template <file>", "for the kubernetes executor: the pod that each try gets, as YAML")
    .option("--pod-start-timeout <seconds>", "how long such a pod has to start", integerFrom(1), 300)
    .option("--kube-config <file>", "its cluster (default: kubectl's, or else the one that this runs in)")
    .option("--kube-context <name>", "the context to use in that file")
    .action((flags: ServiceFlags & WorkerFlags & PodFlags) =>
      serve({ name: "worker", parts: [workerPart({ ...flags, kubernetes: kubernetesFrom(flags) })] }, flags),
    );
}
