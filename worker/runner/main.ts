// The child process that runs users' code, one attempt or callback at a time.
import { evaluateVersion } from "../loader/evaluate.ts";
import type { UnpackedVersion } from "../loader/layout.ts";
import { connectToParent } from "../processes/channel.ts";
import type { AttemptBrief, CallbackBrief, Outcome } from "../sdk/attempt.ts";
import { executeAttempt, executeCallback } from "../sdk/execute/index.ts";
import type { DagDefinition } from "../sdk/registry.ts";
import { type Environment, keepEnvironment } from "./environment.ts";
import { RunnerHost } from "./host.ts";
import { countResources, hasGrownLarge, hasStrays } from "./leftovers.ts";
import { trackOffspring } from "./offspring.ts";
import { makeOutputSynchronous } from "./output.ts";
import type { FromRunner, RunnerSettings, ToRunner, Work } from "./protocol.ts";

interface EvaluatedFile {
  definitions: Map<string, DagDefinition>;
  /** As its top level left it, so that what a file sets at import holds for its own tasks alone. */
  environment: Environment;
}

/** Too short to have waited for anything outside the process. */
const quickTaskMs = 0.5;

makeOutputSynchronous();
const settings = JSON.parse(process.argv[2] ?? "") as RunnerSettings;
const environments = keepEnvironment();
const cleanEnvironment = environments.snapshot();
const offspring = trackOffspring();
const files = new Map<string, EvaluatedFile>();
const consult = settings.secretsBackend
  ? (await import("../secrets/backend.ts")).consultingBackend(settings.secretsBackend, settings.projectFolder)
  : undefined;
let host: RunnerHost | undefined;

async function evaluate(version: UnpackedVersion): Promise<EvaluatedFile> {
  environments.restore(cleanEnvironment);
  const definitions = await evaluateVersion(version, settings.projectFolder);
  const file = {
    definitions: new Map(definitions.map((definition) => [definition.dagId, definition])),
    environment: environments.snapshot(),
  };
  files.set(version.codeFile, file);
  send({ type: "evaluated" });
  return file;
}

function failure(error: unknown): Outcome {
  console.error(error);
  return { state: "failed", error: String(error), mayRetry: true };
}

function finish(outcome: Outcome, isReusable: boolean, wasQuick = false): void {
  if (host) send({ type: "done", outcome, isReusable, wasQuick });
  host = undefined;
}

async function perform({ kind, version, brief: briefText }: Work): Promise<void> {
  const brief = JSON.parse(briefText) as AttemptBrief | CallbackBrief;
  const ownHost = (host = new RunnerHost(brief, settings.baseUrl, send, consult));
  // Without asking where it is now: the last task may have deleted that folder.
  process.chdir(version.folder);
  const file = files.get(version.codeFile) ?? (await evaluate(version));
  const definition = file.definitions.get(version.dagId);
  if (!definition) {
    throw new Error(
      `The file did not define the DAG "${version.dagId}" when this worker ran it. Does it depend on the environment?`,
    );
  }
  environments.restore(file.environment);

  offspring.forget();
  const resourcesBefore = countResources();
  const startedAt = performance.now();
  const outcome =
    kind === "attempt"
      ? await executeAttempt(definition, brief as AttemptBrief, ownHost)
      : await executeCallback(definition, brief as CallbackBrief, ownHost, async (to, context) =>
          (await import("../operators/mail/alert.ts")).sendAlert(to, context),
        ).then((): Outcome => ({ state: "success" }), failure);
  await ownHost.end();
  const isSpoilt = (await hasStrays(resourcesBefore)) || offspring.remain() || hasGrownLarge();
  // Node reports an unhandled rejection after this tick, and it belongs to this attempt.
  setImmediate(finish, outcome, !isSpoilt, performance.now() - startedAt < quickTaskMs);
}

function crash(error: unknown): void {
  if (!host) process.exit(1);
  finish(failure(error), false);
}

const send: (message: FromRunner) => void = connectToParent((received) => {
  const message = received as ToRunner;
  if (message.type === "work") perform(message.work).catch(crash);
  else if (message.type === "answer") host?.receive(message);
  else host?.abort(message.reason);
});

process.on("uncaughtException", crash);
send({ type: "ready" });
