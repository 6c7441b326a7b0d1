// A recorded task's options with its defaults applied, as both the compiler and the runner read them.
import type { CallbackEvent, MailEvent } from "./attempt.ts";
import type { CallbackContext } from "./context.ts";
import type { DagDefinition, TaskNode, Values } from "./definition.ts";
import { mergeOptions, type TaskOptions } from "./options.ts";

const CALLBACK_OPTIONS = {
  success: "onSuccess",
  failure: "onFailure",
  retry: "onRetry",
  skip: "onSkipped",
  sla_miss: "onSlaMiss",
  late: "onLate",
  approval: "onRequest",
} as const satisfies Record<CallbackEvent, string>;

type Callback = (context: CallbackContext) => unknown;

/** Those that every task can have. */
export const CALLBACK_EVENTS: CallbackEvent[] = ["success", "failure", "retry", "skip", "sla_miss"];

export function ownerOf({ options }: DagDefinition): string {
  return options.owner ?? options.defaults?.owner ?? "millrace";
}

export function settingsOf(task: TaskNode): TaskOptions & { owner: string } {
  const inherited = { onSlaMiss: task.dag.options.onSlaMiss, ...task.defaults };
  const settings = mergeOptions(inherited, task.options);
  return { ...settings, owner: settings.owner ?? ownerOf(task.dag) };
}

/** The options that belong to the task's operator. */
export function operatorOptionsOf({ behaviour, options }: TaskNode): Values {
  return Object.fromEntries(
    Object.keys(behaviour.options).flatMap((name) =>
      options[name] === undefined ? [] : [[name, options[name]]],
    ),
  );
}

export function callbacksFor(event: CallbackEvent, options: object): Callback[] {
  return [
    (options as Record<string, Callback | Callback[] | undefined>)[CALLBACK_OPTIONS[event]] ?? [],
  ].flat();
}

export function mailEventsOf({ email, emailOnFailure, emailOnRetry }: TaskOptions): MailEvent[] {
  if (!email?.length) return [];
  const events = { failure_email: emailOnFailure, retry_email: emailOnRetry };
  return (Object.keys(events) as MailEvent[]).filter((event) => events[event] !== false);
}
