// The context of one attempt or callback. Whatever costs time is made when it is first read.
import { DateTime } from "luxon";
import type { AttemptBrief, Host, Questions } from "../attempt.ts";
import type { Context, PullOptions, RunRequest } from "../context.ts";
import type { DagDefinition, Values } from "../definition.ts";
import { encodeJson, LARGEST_EXTRA_BYTES, preview, storableText } from "../json.ts";
import { schemaOf } from "../params.ts";
import { readMoment } from "../schedule/moments.ts";
import type { Connection } from "../secrets.ts";
import { ownerOf } from "../settings.ts";
import { addBusinessDays, isBusinessDay } from "./business-days.ts";
import { fillIn } from "./inputs.ts";
import { lazyFields } from "./lazy-fields.ts";
import { gathersNothing, type Plan } from "./plan.ts";
import { cancelOnKill, jobKeyOf } from "./remote-jobs.ts";
import { render } from "./templates.ts";

const LONGEST_KEY = 512;

export interface Session {
  definition: DagDefinition;
  /** Absent in a callback of the DAG itself. */
  plan: Plan | undefined;
  brief: AttemptBrief;
  host: Host;
  context: Context;
  /** Pushes, which must be stored before the task ends even if it didn't await them. */
  pushes: Promise<unknown>[];
  assetExtras?: Values;
  params?: Values;
  timesRequested?: Map<string, number>;
}

/** For times as SQL writes them, with an offset. `fromISO` takes several times as long. */
export function utc(iso: string): DateTime {
  return DateTime.fromMillis(Date.parse(iso), { zone: "utc" });
}

function checkKey(subject: string, key: unknown): void {
  if (typeof key === "string" && key !== "" && key.length <= LONGEST_KEY && storableText(key) === key) return;
  throw new TypeError(
    `${subject} must be text of 1 to ${LONGEST_KEY} characters, with no NUL. It is ${preview(key)}.`,
  );
}

function paramsOf({ definition, plan, brief }: Session): Values {
  const declared = Object.entries(definition.options.params ?? {}).flatMap(([name, param]) => {
    const value = schemaOf(param).default;
    return value === undefined ? [] : [[name, value] as const];
  });
  return structuredClone({ ...Object.fromEntries(declared), ...plan?.settings.params, ...brief.conf });
}

export async function lookUpVariable(host: Host, key: string): Promise<string | undefined> {
  checkKey("A variable's key", key);
  return (await host.ask("variable", { key })).value ?? undefined;
}

async function readVariable(host: Host, key: string, fallback?: string): Promise<string> {
  const value = (await lookUpVariable(host, key)) ?? fallback;
  if (value !== undefined) return value;
  throw new Error(
    `The variable "${key}" is not set. Set it with: millrace variables set ${key} VALUE, or give a fallback.`,
  );
}

export async function lookUpConnection(
  host: Host,
  connId: string,
): Promise<Questions["connection"]["answer"]["connection"]> {
  checkKey("A connection's id", connId);
  return (await host.ask("connection", { key: connId })).connection;
}

async function readConnection(host: Host, connId: string): Promise<Connection> {
  const found = await lookUpConnection(host, connId);
  if (found) return { ...found, extra: JSON.parse(found.extra ?? "{}") as Values };
  throw new Error(
    `The connection "${connId}" is not defined. Add it with: millrace connections add ${connId} --conn-uri URI`,
  );
}

async function maskSecret(host: Host, secret: unknown): Promise<void> {
  if (typeof secret !== "string")
    throw new TypeError(`maskSecret() takes text, not a value of type ${typeof secret}.`);
  await host.ask("mask", { secret });
}

/** The task ends only once the write is stored, awaited or not. */
function write(session: Session, asked: Promise<unknown>): Promise<void> {
  const stored = asked.then(() => undefined);
  stored.catch(() => undefined);
  session.pushes.push(stored);
  return stored;
}

function push(session: Session, key: string, value: unknown): Promise<void> {
  checkKey("An XCom's key", key);
  return write(
    session,
    session.host.ask("xcom_push", { key, value: encodeJson(value, `The XCom "${key}"`) }),
  );
}

function setVariable(
  session: Session,
  ...[key, value, options]: Parameters<Context["setVariable"]>
): Promise<void> {
  checkKey("A variable's key", key);
  if (typeof value !== "string" || storableText(value) !== value) {
    throw new TypeError(
      `The variable "${key}" must be text, with no NUL. For other values, use JSON.stringify().`,
    );
  }
  const { description, secret: isSecret } = options ?? {};
  return write(session, session.host.ask("set_variable", { key, value, description, isSecret }));
}

async function pull(
  session: Session,
  taskId: string,
  key = "return_value",
  options: PullOptions = {},
): Promise<unknown> {
  checkKey("The task id of xcomPull()", taskId);
  checkKey("An XCom's key", key);
  await Promise.allSettled(session.pushes);
  const answer = await session.host.ask("xcom", { ...options, taskId, key });
  const isOwn = (options.dagId ?? session.brief.dagId) === session.brief.dagId && options.mapIndex == null;
  const source = isOwn ? session.definition.tasksById.get(taskId) : undefined;
  return answer.value === undefined && gathersNothing(source, session.plan, answer) ? [] : answer.value;
}

function setOutletExtra(session: Session, uri: string, extra: Values): void {
  if (!session.plan?.settings.outlets?.some((outlet) => outlet.uri === uri)) {
    throw new Error(`${preview(uri)} is not an outlet of this task. Add its asset to the task's outlets.`);
  }
  const copy: unknown = JSON.parse(encodeJson(extra, `The extra of asset "${uri}"`, LARGEST_EXTRA_BYTES));
  session.assetExtras = { ...session.assetExtras, [uri]: copy };
}

/** A digest, since the conf may hold a secret. */
function requestKey(session: Session, request: object): string {
  const digest = process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(request));
  const count = ((session.timesRequested ??= new Map<string, number>()).get(digest) ?? 0) + 1;
  session.timesRequested.set(digest, count);
  return `${digest}/${count}`;
}

async function triggerRun(session: Session, request: RunRequest): ReturnType<Context["triggerRun"]> {
  const { dagId, conf, runId, logicalDate, key, ifExists = "fail" } = request;
  checkKey("The id of the DAG to trigger", dagId);
  if (runId != null) checkKey("The id of the run to trigger", runId);
  if (key != null) checkKey("The key of the run to trigger", key);
  const wanted = {
    dagId,
    ...(conf != null && { conf: encodeJson(conf, "The conf") }),
    ...(logicalDate != null && {
      logicalDate: readMoment("logicalDate", logicalDate, session.context.timezone),
    }),
  };
  const identity = runId == null ? { key: key ?? requestKey(session, wanted) } : { runId };
  return session.host.ask("trigger_run", { ...wanted, ...identity, ifExists });
}

const withLazyFields = lazyFields({
  logicalDate: ({ brief }: Session) => utc(brief.logicalDate),
  dataIntervalStart: ({ brief }: Session) => utc(brief.dataIntervalStart),
  dataIntervalEnd: ({ brief }: Session) => utc(brief.dataIntervalEnd),
  now: ({ brief }: Session) => utc(brief.now),
  firstStartedAt: ({ brief }: Session) => utc(brief.firstStartedAt),
  ds: ({ brief }: Session) => utc(brief.logicalDate).toISODate() ?? "",
  localDs: ({ brief, context }: Session): string =>
    utc(brief.logicalDate).setZone(context.timezone).toISODate() ?? "",
  params: (session: Session) => (session.params ??= paramsOf(session)),
  signal: ({ host }: Session) => host.signal,
  jobKey: ({ brief }: Session) => jobKeyOf(brief),
  logUrl: ({ host }: Session) => host.logUrl,
  downstreamTaskIds: ({ plan }: Session) => Array.from(plan?.task.downstream.keys() ?? [], (task) => task.id),
});

export function openSession(
  definition: DagDefinition,
  plan: Plan | undefined,
  brief: AttemptBrief,
  host: Host,
): Session {
  const timezone = definition.options.timezone?.trim() ?? "UTC";
  const session = { definition, plan, brief, host, pushes: [] as Promise<unknown>[] } as Session;
  const known: Omit<Context, keyof ReturnType<typeof withLazyFields<object>>> = {
    dagId: brief.dagId,
    runId: brief.runId,
    runType: brief.runType,
    taskId: brief.taskId,
    mapIndex: brief.mapIndex,
    tryNumber: brief.tryNumber,
    owner: plan?.settings.owner ?? ownerOf(definition),
    timezone,
    conf: brief.conf,
    resume: brief.resume,
    cancelOnKill: (work, cancel) => cancelOnKill(host, work, cancel),
    variable: (key, fallback) => readVariable(host, key, fallback),
    setVariable: (...given) => setVariable(session, ...given),
    connection: (connId) => readConnection(host, connId),
    maskSecret: (secret) => maskSecret(host, secret),
    xcomPush: (key, value) => push(session, key, value),
    xcomPull: (taskId, key, options) => pull(session, taskId, key, options) as Promise<never>,
    render: (template, language = "text") => render(session, template, language),
    fillIn: (options, specs) => fillIn(session, options as Values, specs),
    setOutletExtra: (outlet, extra) => setOutletExtra(session, outlet.uri, extra),
    triggeringAssetEvents: async () => {
      const { events } = await host.ask("asset_events", {});
      return events.map((event) => ({ ...event, timestamp: utc(event.timestamp) }));
    },
    isLatest: async () => (await host.ask("is_latest", {})).isLatest,
    isBusinessDay: (calendar, day) => isBusinessDay(host, timezone, calendar, day),
    addBusinessDays: (calendar, day, days) => addBusinessDays(host, timezone, calendar, day, days),
    taskIdsInGroup: async (dagId, groupId) => (await host.ask("group_tasks", { dagId, groupId })).taskIds,
    triggerRun: (request) => triggerRun(session, request),
  };
  session.context = withLazyFields(known, session);
  return session;
}
