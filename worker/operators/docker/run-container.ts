import type { Context } from "../../index.ts";
import { containerConfig } from "./config.ts";
import { environmentEntries } from "./containers/environment.ts";
import { judgeExit } from "./containers/exit.ts";
import { identityOf, INSTANCE_LABEL, SERIES_LABEL } from "./containers/identity.ts";
import { type DockerHook, dockerHook } from "./hook.ts";
import type { DockerOptions } from "./options.ts";
import { keepOutput } from "./output.ts";

/** Within the time that a killed task has to clean up. */
const STOP_GRACE_SECONDS = 5;
const UNFINISHED = ["running", "paused", "restarting"];

const shortened = (id: string): string => id.slice(0, 12);

/** Returns an earlier try's container that runs or has succeeded. Any other is stopped before a new one starts. */
async function takeOver(
  hook: DockerHook,
  options: DockerOptions,
  context: Context,
): Promise<string | undefined> {
  const { instance, series } = identityOf(context);
  let found: string | undefined;
  for (const { id, state, labels } of await hook.list(`${INSTANCE_LABEL}=${instance}`)) {
    const isUnfinished = UNFINISHED.includes(state);
    const mayReattach = !found && labels[SERIES_LABEL] === series && options.reattachOnRestart !== false;
    if (mayReattach && (isUnfinished || (state === "exited" && (await hook.state(id))?.exitCode === 0))) {
      found = id;
    } else if (isUnfinished || options.containerName || (options.autoRemove ?? "force") === "force") {
      console.log(`Removing the container ${shortened(id)}, which an earlier try left.`);
      await hook.stop(id, STOP_GRACE_SECONDS);
      await hook.remove(id);
    }
  }
  return found;
}

/** When the engine can't be reached the container is left as it is, for a retry to find. */
export async function runContainer(
  options: DockerOptions,
  context: Context,
): Promise<string | string[] | undefined> {
  const { image, autoRemove = "force" } = options;
  const { signal } = context;
  for (const [, secret] of environmentEntries(options.privateEnvironment)) await context.maskSecret(secret);
  const hook = await dockerHook(options);
  let launching: Promise<string> | undefined;

  async function launch(): Promise<string> {
    const found = await takeOver(hook, options, context);
    if (found) {
      console.log(`Reattached to the container ${shortened(found)}.`);
      return found;
    }
    const { instance, series } = identityOf(context);
    const config = containerConfig(options, { [INSTANCE_LABEL]: instance, [SERIES_LABEL]: series });
    if (!(await hook.hasImage(image)) || options.forcePull) await hook.pull(image, signal);
    signal.throwIfAborted();
    // Not cut short by a kill, or nobody would know whether there is a container to stop.
    const id = await hook.create(config, options.containerName);
    await hook.start(id).catch(async (error: unknown) => {
      if (autoRemove === "force") await hook.remove(id).catch(() => undefined);
      throw error;
    });
    console.log(`Started the container ${shortened(id)} from ${image}.`);
    return id;
  }

  async function work(): Promise<string | string[] | undefined> {
    const id = await (launching = launch());
    const output = keepOutput(options.xcomAll ?? false);
    await hook.followLog(
      id,
      (chunk, isError) => {
        process.stdout.write(chunk);
        if (!isError) output.add(chunk);
      },
      signal,
    );
    await hook.wait(id, signal);
    const state = await hook.state(id);
    signal.throwIfAborted();
    if (!state) throw new Error(`The container ${shortened(id)} was removed while it ran.`);
    if (autoRemove === "force" || (autoRemove === "success" && state.exitCode === 0)) {
      // The work is done, and a retry would do it again.
      await hook.remove(id).catch((error: Error) => console.log(error.message));
    }
    const cause = state.wasOutOfMemory ? ", having run out of memory" : "";
    judgeExit(
      state.exitCode,
      options.skipOnExitCode,
      `The container exited with code ${state.exitCode}${cause}.`,
    );
    return output.result();
  }

  return context.cancelOnKill(work, async () => {
    const id = await launching?.catch(() => undefined);
    if (!id) return;
    await hook.stop(id, STOP_GRACE_SECONDS);
    // Whatever autoRemove says: one that exits with 0 when stopped would look finished to a retry.
    await hook.remove(id);
  });
}
