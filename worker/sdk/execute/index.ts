// Runs one attempt or callback of a recorded DAG, inside a runner.
import { isAbsolute } from "node:path";
import { inspect } from "node:util";
import type { AttemptBrief, CallbackBrief, CallbackEvent, Host, Outcome } from "../attempt.ts";
import { type CallbackContext, runningContext } from "../context.ts";
import type { DagDefinition, Values } from "../definition.ts";
import { Ending } from "../endings.ts";
import { encodeJson, isPlainObject, preview, storableText } from "../json.ts";
import { describeSource, type Source } from "../references.ts";
import { isMet } from "../sensor.ts";
import { callbacksFor } from "../settings.ts";
import { chosenChildren } from "./branching.ts";
import { checkFilledIn, resolveInputs, resolverFor } from "./inputs.ts";
import { planFor, type Plan } from "./plan.ts";
import { openSession, type Session } from "./session.ts";
import { trimStack } from "./stack.ts";

async function pushFields({ context }: Session, result: unknown): Promise<void> {
  if (!isPlainObject(result)) {
    throw new TypeError(
      `With multipleOutputs a task must return an object, and this one returned ${preview(result)}.`,
    );
  }
  for (const [key, value] of Object.entries(result))
    if (value !== undefined) await context.xcomPush(key, value);
}

async function run(session: Session, plan: Plan): Promise<Outcome> {
  const { task, settings } = plan;
  const { behaviour } = task;
  const { options, args, rendered } = await resolveInputs(session, plan, resolverFor(session));
  if (Object.keys(rendered).length > 0) session.host.keepRendered(rendered);
  checkFilledIn(options, behaviour.options);
  behaviour.validate?.(options);

  const result = await behaviour.execute(options, session.context, args);

  const outcome: Outcome = { state: "success" };
  if (behaviour.flow === "branch") outcome.follow = chosenChildren(task, result);
  if (behaviour.flow === "shortCircuit" && !isMet(result)) {
    outcome.shortCircuit = options.ignoreDownstreamTriggerRules === false ? "children" : "descendants";
  }
  if (result !== undefined && settings.doXcomPush !== false) {
    outcome.value = encodeJson(result, `The result of task "${task.id}"`);
    if (settings.multipleOutputs) await pushFields(session, result);
  }
  if (session.assetExtras) outcome.assetExtras = session.assetExtras;
  if (session.pushes.length > 0) await Promise.all(session.pushes);
  return outcome;
}

function summarize(error: unknown): string {
  if (!(error instanceof Error))
    return typeof error === "string" && error !== "" ? error : `Threw ${preview(error)}`;
  // A failed connection to several addresses has no message of its own.
  const message =
    error.message || (error instanceof AggregateError ? error.errors.map(String).join("; ") : "");
  const { code, syscall, path } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" && typeof path === "string" && !isAbsolute(path) && !syscall?.startsWith("spawn"))
    return `${message}. A task's folder starts with only the files that its DAG lists in \`files\`.`;
  return error.name === "Error" && message ? String(message) : `${error.name}: ${message}`;
}

function outcomeOf(error: unknown): Outcome {
  const outcome: Outcome =
    error instanceof Ending ? error.outcome : { state: "failed", error: summarize(error), mayRetry: true };
  if (outcome.state !== "failed") {
    process.stdout.write(`${(error as Ending).message}\n`);
    return outcome;
  }
  process.stderr.write(
    `${trimStack(error instanceof Ending ? String(error.stack) : typeof error === "string" ? error : inspect(error))}\n`,
  );
  return { ...outcome, error: storableText(outcome.error) };
}

/** Never throws. An error is printed, with its stack, to the task's log. */
export async function executeAttempt(
  definition: DagDefinition,
  brief: AttemptBrief,
  host: Host,
): Promise<Outcome> {
  let session: Session | undefined;
  try {
    const plan = planFor(definition, brief.taskId);
    session = openSession(definition, plan, brief, host);
    return await runningContext.run(session.context, run, session, plan);
  } catch (error) {
    await Promise.allSettled(session?.pushes ?? []);
    try {
      const outcome = outcomeOf(error);
      if (outcome.state !== "deferred" || !session?.plan?.task.behaviour.onKill) return outcome;
      return { ...outcome, deferral: { ...outcome.deferral, firstStartedAt: brief.firstStartedAt } };
    } catch {
      return { state: "failed", error: "The task threw something that can't be printed.", mayRetry: true };
    }
  }
}

function withMacros(definition: DagDefinition, macros: Values): DagDefinition {
  const { options } = definition;
  return {
    ...definition,
    options: { ...options, userDefinedMacros: { ...macros, ...options.userDefinedMacros } },
  };
}

type SendMail = (to: string[], context: CallbackContext) => Promise<void>;

/** Calls each of the event's callbacks in order, also after one has failed, and then throws what they threw. */
export async function executeCallback(
  definition: DagDefinition,
  brief: CallbackBrief,
  host: Host,
  sendMail: SendMail = () => Promise.reject(new Error("No mail can be sent from here.")),
): Promise<void> {
  const { taskId, state, error } = brief;
  const event = brief.event.replace(/_email$/, "") as CallbackEvent;
  const plan = taskId === null ? undefined : planFor(definition, taskId);
  const attempt = {
    ...brief,
    taskId: taskId ?? "",
    firstStartedAt: brief.firstStartedAt ?? brief.now,
    inputs: null,
    item: undefined,
    resume: null,
  };
  const notice = event === "approval" && { approval: brief.savedState };
  const session = openSession(notice ? withMacros(definition, notice) : definition, plan, attempt, host);
  const context = {
    ...session.context,
    ...(taskId === null && { taskId: null as never }),
    ...notice,
    event,
    state,
    error,
  };
  const mail = async (): Promise<void> =>
    sendMail(await Promise.all([plan?.settings.email ?? []].flat().map((to) => context.render(to))), context);
  const kill = (): unknown => plan?.task.behaviour.onKill?.(brief.savedState, context);
  const callbacks =
    brief.event === "kill"
      ? [kill]
      : event === brief.event
        ? callbacksFor(event, plan?.settings ?? definition.options)
        : [mail];

  const errors: unknown[] = [];
  for (const callback of callbacks) {
    try {
      await runningContext.run(context, callback, context);
    } catch (thrown) {
      errors.push(thrown);
    }
  }
  if (errors.length === 1) throw errors[0];
  if (errors.length > 1) throw new AggregateError(errors, errors.map(summarize).join("; "));
  await Promise.all(session.pushes);
}

/** A task's options and `args` as it would get them, without running it. An input that isn't there yet is described. */
export async function renderTask(
  definition: DagDefinition,
  brief: AttemptBrief,
  host: Host,
): Promise<Values> {
  const plan = planFor(definition, brief.taskId);
  const session = openSession(definition, plan, brief, host);
  const resolve = resolverFor(session);
  async function resolveOrDescribe(source: Source): Promise<unknown> {
    try {
      return await resolve(source);
    } catch {
      return `<${describeSource(source)}>`;
    }
  }
  const { options, args } = await runningContext.run(
    session.context,
    resolveInputs,
    session,
    plan,
    resolveOrDescribe,
  );
  const shown = Object.entries(options).filter(([, value]) => typeof value !== "function");
  return { ...Object.fromEntries(shown), ...(args.length > 0 && { args }) };
}
