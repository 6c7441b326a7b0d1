import { APPROVAL } from "../approval.ts";
import type { TaskNode } from "../definition.ts";
import { toMilliseconds } from "../durations.ts";
import type { Docs, GraphTask } from "../graph.ts";
import { storableText } from "../json.ts";
import { hasTemplate } from "../option-specs.ts";
import type { Span, TaskOptions } from "../options.ts";
import { readMoment, refuseCurrentTime } from "../schedule/moments.ts";
import { CALLBACK_EVENTS, callbacksFor, mailEventsOf, settingsOf } from "../settings.ts";
import { checkApprovalTask } from "./approval.ts";
import { checkInputs, compileExpansion, inputIdsOf } from "./inputs.ts";
import { compileTaskLimits } from "./limits.ts";
import { checkId } from "./names.ts";
import { checkTaskParams } from "./params.ts";
import { checkTaskOptions } from "./schemas.ts";

export const DEFAULT_RETRY_DELAY_MS = 5 * 60_000;

export function millisecondsOf(span: Span | null | undefined): number | null {
  return span == null ? null : toMilliseconds(span);
}

export function docsOf(options: Docs): Docs {
  const formats = ["docMd", "doc", "docJson", "docYaml"] as const;
  return Object.fromEntries(
    formats.flatMap((format) => (options[format] == null ? [] : [[format, options[format]]])),
  );
}

function checkRole(task: TaskNode, { triggerRule }: TaskOptions): void {
  if (task.isSetup && task.isTeardown) throw new Error("it can't be both a setup and a teardown.");
  if (task.isTeardown && task.options.triggerRule) {
    throw new Error("a teardown has a rule of its own. Remove its triggerRule.");
  }
  if (task.isTeardown || (triggerRule ?? "all_success") === "all_success") return;
  const setup = [...task.upstream].find((upstream) => upstream.isSetup);
  if (setup) {
    throw new Error(
      `it directly follows the setup "${setup.id}", so its triggerRule must be all_success, not ${triggerRule}.`,
    );
  }
}

function isApproval({ behaviour }: TaskNode): boolean {
  return behaviour === (APPROVAL as object);
}

export function checkTask(task: TaskNode): void {
  checkId(task.ownId);
  checkId(task.id);
  checkTaskOptions(task.options, task.behaviour.options);
  const settings = settingsOf(task);
  if (settings.params) checkTaskParams(settings.params);
  checkRole(task, settings);
  if (task.options.executorConfig && settings.executor !== "kubernetes")
    throw new Error('its executorConfig would do nothing without executor: "kubernetes".');
  checkInputs(task);
  if (isApproval(task)) checkApprovalTask(task);
  for (const [next, label] of task.downstream) {
    if (label !== null && storableText(label) !== label) {
      throw new Error(`the label of its edge to "${next.id}" can't hold a NUL or half of a surrogate pair.`);
    }
  }
}

function datesOf(
  task: TaskNode,
  settings: TaskOptions,
  zone: string,
): Pick<GraphTask, "startDate" | "endDate"> {
  const [startDate = null, endDate = null] = (["startDate", "endDate"] as const).map((option) => {
    const isTheDags =
      task.dag.options[option] == null && settings[option] === task.dag.options.defaults?.[option];
    if (settings[option] == null || isTheDags) return null;
    const moment = readMoment(option, settings[option], zone);
    refuseCurrentTime(option, settings[option]);
    return moment;
  });
  if (startDate && endDate && endDate < startDate)
    throw new Error("its endDate is before its startDate, so it would never run.");
  return { startDate, endDate };
}

function dagsNamedBy({ behaviour, options }: TaskNode): Pick<GraphTask, "triggersDagId" | "awaitsDagId"> {
  return Object.fromEntries(
    Object.entries(behaviour.options).flatMap(([name, { namesDag }]) => {
      const id = options[name];
      const isKnown = typeof id === "string" && storableText(id) === id && !hasTemplate(id);
      return namesDag && isKnown ? [[`${namesDag}DagId`, id]] : [];
    }),
  );
}

export type Placement = Pick<GraphTask, "position" | "priority" | "directCount" | "requiredCount">;

export function compileTask(task: TaskNode, placement: Placement, zone: string): GraphTask {
  const settings = settingsOf(task);
  const callbacks = CALLBACK_EVENTS.filter(
    (event) => callbacksFor(event, settings).length > 0 && (event !== "sla_miss" || settings.sla),
  );
  if (isApproval(task) && callbacksFor("approval", settings).length > 0) callbacks.push("approval");
  const firstOfScope = task.scope?.tasks[0];
  return {
    taskId: task.id,
    ...placement,
    operator: task.behaviour.name,
    triggerRule: task.isTeardown ? "all_done_setup_success" : (settings.triggerRule ?? "all_success"),
    // As in Airflow, one whose success must set something off takes the ordinary way.
    isEmpty: task.behaviour.flow === "empty" && !settings.outlets?.length && !callbacks.includes("success"),
    queue: settings.queue ?? "default",
    ...compileTaskLimits(task, settings),
    maxActiveTisPerDag: settings.maxActiveTisPerDag ?? null,
    maxActiveTisPerDagrun: settings.maxActiveTisPerDagrun ?? null,
    retries: settings.retries ?? 0,
    lostWorkerRetries: settings.lostWorkerRetries ?? 0,
    retryDelayMs: millisecondsOf(settings.retryDelay) ?? DEFAULT_RETRY_DELAY_MS,
    retryBackoff: settings.retryExponentialBackoff ?? false,
    maxRetryDelayMs: millisecondsOf(settings.maxRetryDelay),
    executionTimeoutMs: millisecondsOf(settings.executionTimeout),
    needsFreshRunner: settings.isolation === "fresh",
    ...(settings.executor === "kubernetes" && { pod: settings.executorConfig ?? {} }),
    dependsOnPast: Boolean(settings.dependsOnPast || settings.waitForDownstream),
    waitForDownstream: settings.waitForDownstream ?? false,
    ...datesOf(task, settings, zone),
    isSetup: task.isSetup,
    isTeardown: task.isTeardown,
    decidesRun: !task.isTeardown || task.onFailureFailDagrun,
    scopeId: firstOfScope?.id ?? null,
    expansion: firstOfScope === task ? compileExpansion(task.scope?.list) : null,
    inputIds: inputIdsOf(task),
    callbacks: [...callbacks, ...mailEventsOf(settings), ...(task.behaviour.onKill ? ["kill" as const] : [])],
    slaMs: millisecondsOf(settings.sla),
    outlets: [...new Set(settings.outlets?.map(({ uri }) => uri))],
    ...dagsNamedBy(task),
    groupId: task.group?.id ?? null,
    owner: settings.owner,
    docs: docsOf(settings),
  };
}
