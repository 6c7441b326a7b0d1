// The shape of every option that the engine reads.
import { z } from "zod";
import { durationFault, toMilliseconds } from "../durations.ts";
import type { TriggerRule } from "../graph.ts";
import { encodeJson, formatPath, isPlainObject, preview, storableText } from "../json.ts";
import { hasTemplate, type OptionSpec } from "../option-specs.ts";
import type { DagOptions, ExecutorConfig, GroupOptions, Span, TaskOptions } from "../options.ts";
import type { ParamSchema } from "../params.ts";
import { describeSource, mapLeaves, sourceOf, sourcesIn } from "../references.ts";
import { nameFault, unknownOptionFault, type KnownOptions } from "./names.ts";

export const LARGEST_INTEGER = 2 ** 31 - 1;

const TRIGGER_RULES = [
  "all_success",
  "all_failed",
  "all_done",
  "all_done_min_one_success",
  "all_skipped",
  "one_success",
  "one_failed",
  "one_done",
  "none_failed",
  "none_failed_min_one_success",
  "none_skipped",
  "always",
] as const satisfies TriggerRule[];

function expecting(expected: string): { error: (issue: { input?: unknown }) => string } {
  return { error: ({ input }) => `must be ${expected}, not ${preview(input)}` };
}

function faultless(findFault: (value: unknown) => string | undefined): z.ZodType {
  return z.unknown().superRefine((value, issues) => {
    const message = findFault(value);
    if (message) issues.addIssue({ code: "custom", message });
  });
}

function integer(least: number): z.ZodType {
  return z
    .int(expecting(`a whole number from ${least} to ${LARGEST_INTEGER}`))
    .min(least)
    .max(LARGEST_INTEGER);
}

function oneOf(values: readonly string[]): z.ZodType {
  return z.enum(values, expecting(`one of ${values.join(", ")}`));
}

const flag = z.boolean(expecting("true or false"));
const text = z
  .string(expecting("text"))
  .refine((value) => storableText(value) === value, "can't hold a NUL or half of a surrogate pair");
const name = z
  .string(expecting("text"))
  .pipe(faultless((value) => nameFault(value as string)) as z.ZodType<unknown, string>);
const duration = faultless((value) => durationFault(value));
const timeLimit = duration.refine((value) => !isZero(value), "must be longer than zero");
const object = z.custom(isPlainObject, expecting("an object"));
const action = z.custom((value) => typeof value === "function" && !sourceOf(value), expecting("a function"));
const callbacks = z.union([action, z.array(action)], expecting("a function or a list of functions"));
const addresses = z.string().regex(/\S@\S|\{\{/, expecting("a mail address or a template"));
const docs = { docMd: text, doc: text, docJson: text, docYaml: text };
const outlet = z.object({ kind: z.literal("asset"), uri: z.string() });
/** Code of their own checks these. */
const readLater = z.unknown();
const paramType = oneOf(["string", "number", "integer", "boolean", "array", "object", "null"]);

function isZero(value: unknown): boolean {
  return durationFault(value) === undefined && toMilliseconds(value as Span) === 0;
}

/** An option that is an object of fixed fields. */
function fields(example: string, required: string[], shape: Record<string, z.ZodType>): z.ZodType {
  return z.unknown().superRefine((value, issues) => {
    const refuse = (message: string, ...path: string[]): void =>
      issues.addIssue({ code: "custom", message, path });
    if (!isPlainObject(value)) return refuse(`must be an object such as ${example}, not ${preview(value)}`);
    const unknown = unknownOptionFault(value, { names: Object.keys(shape) });
    if (unknown) return refuse(`is wrong: ${unknown}`);
    for (const [field, schema] of Object.entries(shape)) {
      const absence = required.includes(field) ? "is required" : undefined;
      const fault = value[field] == null ? absence : schema.safeParse(value[field]).error?.issues[0]?.message;
      if (fault) refuse(fault, field);
    }
  });
}

function keyLimit(pattern: RegExp, examples: string): z.ZodType {
  const path = expecting(`a path such as ${examples}`);
  return fields('{ key: "params.customer", max: 1 }', ["key"], {
    key: z.string(path).regex(pattern, path).pipe(text),
    max: integer(1),
  });
}

const poolList = z.array(name);
const poolSlots = z.record(
  z.string(),
  integer(1),
  expecting("a list of names, or slots by name such as { db: 2 }"),
);
const pools = z.unknown().superRefine((value, issues) => {
  const { error } = (Array.isArray(value) ? poolList : poolSlots).safeParse(value);
  for (const { message, path } of error?.issues ?? []) issues.addIssue({ code: "custom", message, path });
  const fault = isPlainObject(value) && Object.keys(value).map(nameFault).find(Boolean);
  if (fault) issues.addIssue({ code: "custom", message: `has a name that ${fault}` });
});

const EXECUTOR_CONFIG_SHAPE = { image: name, resources: object, podOverride: object } satisfies Record<
  keyof ExecutorConfig,
  z.ZodType
>;

function executorConfigFault(config: unknown): string | undefined {
  try {
    check(config as object, EXECUTOR_CONFIG_SHAPE);
    mapLeaves(config, (leaf, path) => {
      if (!sourceOf(leaf) && !hasTemplate(leaf)) return leaf;
      throw new Error(
        `${path.join(".")} is fixed when the DAG loads, so it can't be a template or a reference.`,
      );
    });
    encodeJson(config, "it");
    return undefined;
  } catch (error) {
    return `is wrong: ${(error as Error).message.replace(/\.$/, "")}`;
  }
}

const TASK_SHAPE = {
  ...docs,
  owner: name,
  retries: integer(0),
  lostWorkerRetries: integer(0),
  retryDelay: duration,
  retryExponentialBackoff: flag,
  maxRetryDelay: duration,
  executionTimeout: timeLimit,
  triggerRule: oneOf(TRIGGER_RULES),
  pool: name,
  poolSlots: integer(1),
  pools,
  rateLimit: fields("{ starts: 10, per: { minutes: 1 } }", ["starts", "per"], {
    starts: integer(1),
    per: timeLimit,
  }),
  limitPerKey: keyLimit(/^(params\.[^.]+|item)(\.[^.]+)*$/, '"params.customer", "item" or "item.customer"'),
  priorityWeight: integer(-LARGEST_INTEGER),
  weightRule: oneOf(["downstream", "upstream", "absolute"]),
  queue: name,
  dependsOnPast: flag,
  waitForDownstream: flag,
  startDate: readLater,
  endDate: readLater,
  maxActiveTisPerDag: integer(1),
  maxActiveTisPerDagrun: integer(1),
  params: object,
  outlets: z.custom(
    (value) => z.array(outlet).safeParse(value).success,
    expecting('a list such as [asset("orders")]'),
  ),
  isolation: oneOf(["shared", "fresh"]),
  executor: oneOf(["local", "kubernetes"]),
  executorConfig: object.pipe(faultless(executorConfigFault)),
  doXcomPush: flag,
  multipleOutputs: flag,
  email: z.union([addresses, z.array(addresses)], expecting("a mail address or a list of them")),
  emailOnFailure: flag,
  emailOnRetry: flag,
  sla: duration,
  onSuccess: callbacks,
  onFailure: callbacks,
  onRetry: callbacks,
  onSkipped: callbacks,
  onSlaMiss: callbacks,
} satisfies Record<keyof TaskOptions, z.ZodType>;

const DAG_SHAPE = {
  ...docs,
  schedule: readLater,
  startDate: readLater,
  endDate: readLater,
  timezone: readLater,
  catchup: readLater,
  logicalDate: readLater,
  maxActiveRuns: integer(1),
  limitPerKey: keyLimit(/^params(\.[^.]+)+$/, '"params.customer"'),
  overlap: oneOf(["queue", "skip", "replace"]),
  maxActiveTasks: integer(1),
  runTimeout: timeLimit,
  late: readLater,
  onLate: callbacks,
  pausedOnCreation: flag,
  params: object,
  defaults: object,
  owner: name,
  tags: z.array(name, expecting("a list of texts")),
  description: text,
  files: z.array(name, expecting("a list of globs")),
  userDefinedMacros: object,
  userDefinedFilters: z.record(z.string(), action, expecting("an object of functions")),
  onSuccess: callbacks,
  onFailure: callbacks,
  onSlaMiss: callbacks,
} satisfies Record<keyof DagOptions, z.ZodType>;

const GROUP_SHAPE = {
  defaults: object,
  prefixGroupId: flag,
  tooltip: text,
  maxActiveTasks: integer(1),
  retries: integer(0),
  retryDelay: duration,
} satisfies Record<keyof GroupOptions, z.ZodType>;

const PARAM_SHAPE = {
  default: readLater,
  type: z.union(
    [paramType, z.array(paramType).min(1, "can't be an empty list")],
    expecting("string, number, integer, boolean, array, object, null or a list of those"),
  ),
  enum: z.array(z.unknown(), expecting("a list of one or more choices")).min(1),
  minimum: z.number(expecting("a number")),
  maximum: z.number(expecting("a number")),
  minLength: integer(0),
  maxLength: integer(0),
  format: oneOf(["date", "date-time", "time", "multiline"]),
  items: z.strictObject({ type: paramType }, expecting('a type alone, such as { type: "string" }')),
  minItems: integer(0),
  maxItems: integer(0),
  examples: z.array(z.unknown(), expecting("a list")),
  title: text,
  description: text,
} satisfies Record<keyof ParamSchema, z.ZodType>;

const LIMITS = ["pools", "rateLimit", "limitPerKey"];

function check(options: object, shape: Record<string, z.ZodType>, known: Partial<KnownOptions> = {}): void {
  const unknown = unknownOptionFault(options, { names: Object.keys(shape), ...known });
  if (unknown) throw new Error(unknown);
  for (const [option, value] of Object.entries(options) as [string, unknown][]) {
    if (value == null || !shape[option]) continue;
    const source = sourceOf(value) ?? (LIMITS.includes(option) ? sourcesIn(value)[0] : undefined);
    if (source) {
      throw new Error(
        `${option} is fixed when the DAG loads, so it can't be ${describeSource(source)}. Write the value itself.`,
      );
    }
    const issue = shape[option].safeParse(value).error?.issues[0];
    if (!issue) continue;
    const sentence = issue.message.replace(/(?<![.?])$/, ".");
    throw new Error(`${option}${formatPath(issue.path as (string | number)[])} ${sentence}`);
  }
}

const TASK_NAMES = Object.keys(TASK_SHAPE);

export function checkDagOptions(options: DagOptions): void {
  check(options, DAG_SHAPE, {
    misplaced: { names: TASK_NAMES, advice: "It is a task's option: put it in defaults." },
  });
}

/** An operator's own options may stand beside those of every task. They are checked elsewhere. */
export function checkTaskOptions(options: TaskOptions, own: Record<string, OptionSpec> = {}): void {
  const aliases = Object.entries(own).flatMap(([ours, { knownAs = [] }]) =>
    knownAs.map((alias) => [alias, ours] as const),
  );
  check(options, TASK_SHAPE, {
    names: [...Object.keys(own), ...TASK_NAMES],
    aliases: Object.fromEntries(aliases),
    misplaced: { names: Object.keys(DAG_SHAPE), advice: "It is an option of the DAG." },
  });
}

export function checkGroupOptions(options: GroupOptions): void {
  check(options, GROUP_SHAPE, {
    misplaced: { names: TASK_NAMES, advice: "It is a task's option: put it in defaults." },
  });
  if (options.retryDelay != null && options.retries == null) {
    throw new Error(
      "its retryDelay would do nothing without the group's retries. For its tasks, put it in defaults.",
    );
  }
}

export function checkParamSchema(schema: ParamSchema): void {
  check(schema, PARAM_SHAPE);
}
