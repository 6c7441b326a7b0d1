import type { Command } from "commander";
import { installedVersion } from "./version.ts";

async function agent(version: string, waitSeconds: string): Promise<void> {
  if (version !== installedVersion())
    throw new Error(`This image has Millrace ${installedVersion()}, but the worker has ${version}.`);
  const { runAgent } = await import("../executor/kubernetes/agent.ts");
  await runAgent(Number(waitSeconds) * 1000);
  process.exit();
}

/** Workers run these in the pods of the Kubernetes executor. People don't. */
export function registerTaskPod(program: Command): void {
  const pod = program.command("task-pod", { hidden: true });
  pod.command("agent <version> <wait_seconds>").action(agent);
  pod.command("bridge").action(async () => (await import("../executor/kubernetes/agent.ts")).runBridge());
}
