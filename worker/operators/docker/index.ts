// millrace/docker
import { defineOperator } from "../../index.ts";
import { checkDockerOptions, DOCKER_OPTIONS, type DockerOptions } from "./options.ts";
import { runContainer } from "./run-container.ts";

export { type DockerHook, dockerHook, type DockerHookOptions } from "./hook.ts";
export type { DockerOptions, Mount } from "./options.ts";

// For operators that run containers elsewhere, as kubernetesPod does.
export { commandLineMarkup } from "./containers/command-line.ts";
export { environmentEntries } from "./containers/environment.ts";
export { judgeExit } from "./containers/exit.ts";
export { identityOf, INSTANCE_LABEL, SERIES_LABEL } from "./containers/identity.ts";

/** Runs a container to its end, with its output as the task's log. The result is its last line. */
export const docker = defineOperator<DockerOptions, string | string[] | undefined>({
  name: "docker",
  options: DOCKER_OPTIONS,
  validate: checkDockerOptions,
  execute: runContainer,
});
