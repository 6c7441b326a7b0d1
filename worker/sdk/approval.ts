// A task that waits for a person. It only asks: the database takes the decision and ends the task (db/engine/approvals).
import { DateTime } from "luxon";
import type { Deferral } from "./attempt.ts";
import type { CallbackContext, Context } from "./context.ts";
import type { Values } from "./definition.ts";
import { durationFault, toMilliseconds } from "./durations.ts";
import { Ending } from "./endings.ts";
import type { GraphParam } from "./graph.ts";
import type { Task } from "./handle.ts";
import { encodeJson, isPlainObject, preview } from "./json.ts";
import type { Item, Mappable } from "./mapping.ts";
import { defineOperator, type OperatorSpec } from "./operator.ts";
import type { Callbacks, Span, TaskOptions } from "./options.ts";
import { schemaOf, type Param } from "./params.ts";
import { sourceOf, type Inputs, type Reference } from "./references.ts";
import type { Moment } from "./schedule.ts";
import { readMoment } from "./schedule/moments.ts";

/** What `onRequest` is told, with secrets masked. Its templates know it as `approval`. */
export interface ApprovalNotice {
  role: string;
  subject: string;
  body: string | null;
  deadline: string | null;
}

export interface ApprovalContext extends CallbackContext {
  readonly approval: ApprovalNotice;
}

interface Question {
  /** Its holders may decide, if they can see the DAG. */
  role: string;
  /** Default: the task's id. */
  subject?: string;
  body?: string;
  /** A duration from when the request opens, or a moment. Default: none. */
  deadline?: Span | Moment;
}

interface Rules {
  /** "approve" takes the form's defaults. Default: "fail". */
  onDeadline?: "fail" | "skip" | "reject" | "approve";
  /** Default: "fail", which makes no retry. */
  onReject?: "fail" | "skip";
  /** Whoever triggered the run may not decide, even with the role. */
  excludeTriggeringUser?: boolean;
}

export interface ApprovalOptions<Form = Values> extends Inputs<Question>, Rules {
  /** Default values, or `param()` schemas, as in a DAG's `params`. */
  form?: Form;
  /** Called when the request has opened. */
  onRequest?: Callbacks<ApprovalContext>;
}

type Answers<Form> = {
  [Name in keyof Form]: Form[Name] extends Reference<infer Value>
    ? Value
    : Form[Name] extends Param<infer Value>
      ? Value
      : Form[Name];
};

/** An approval's result. */
export interface Decision<Given = Values> {
  answers: Given;
  /** Null when the deadline approved. */
  decidedBy: string | null;
  decidedAt: string;
  comment: string | null;
}

export interface ApprovalRequest extends Omit<Question, "deadline">, Rules {
  form: GraphParam[];
}

/** `form` holds plain schemas here. */
export type FilledApproval = Question & Rules & { form?: Values; onRequest?: unknown };

const CHOICES = { onDeadline: ["fail", "skip", "reject", "approve"], onReject: ["fail", "skip"] };
const LONGEST = { role: 250, subject: 1000, body: 100_000 };

function isMoment(deadline: unknown): deadline is Moment {
  return typeof deadline === "string" || deadline instanceof Date || DateTime.isDateTime(deadline);
}

/** Throws for a fault in what is known of the options. At load that leaves out templates and references. */
export function checkApproval(options: Partial<FilledApproval>): void {
  for (const name of ["onDeadline", "onReject"] as const) {
    const choice = options[name];
    if (choice != null && !CHOICES[name].includes(choice))
      throw new Error(`${name} must be one of ${CHOICES[name].join(", ")}, not ${preview(choice)}.`);
  }
  for (const name of ["role", "subject", "body"] as const) {
    if ((options[name]?.length ?? 0) > LONGEST[name])
      throw new Error(`${name} can't be longer than ${LONGEST[name]} characters.`);
  }
  if (options.role?.trim() === "") throw new Error("role can't be empty.");
  const fault =
    options.deadline == null || isMoment(options.deadline) ? null : durationFault(options.deadline);
  if (fault) throw new Error(`deadline ${fault}.`);
}

async function ask(options: FilledApproval, { taskId, timezone }: Context): Promise<never> {
  const { body, deadline, onDeadline, onReject, excludeTriggeringUser } = options;
  const { compileForm } = await import("./compile/form.ts");
  const [role, subject] = [options.role.trim(), options.subject?.trim() || taskId];
  const form = compileForm(options.form ?? {}, onDeadline);
  const request: ApprovalRequest = { role, subject, body, form, onDeadline, onReject, excludeTriggeringUser };
  const deferral: Deferral = { isApproval: true, state: encodeJson(request, "The request") };
  if (isMoment(deadline)) deferral.until = readMoment("deadline", deadline, timezone);
  else if (deadline) deferral.afterMs = toMilliseconds(deadline);
  throw new Ending(`Waiting for a user with the role "${role}" to decide: ${subject}`, {
    state: "deferred",
    deferral,
  });
}

export const APPROVAL: OperatorSpec<FilledApproval, never> = {
  name: "approval",
  options: {
    role: { kind: "text", required: true, knownAs: ["assignedUsers", "roles"] },
    subject: { kind: "text" },
    body: { kind: "text" },
    form: { kind: "object" },
    deadline: { kind: "any", knownAs: ["timeout", "responseTimeout"] },
    onDeadline: { kind: "text" },
    onReject: { kind: "text", knownAs: ["failOnReject"] },
    excludeTriggeringUser: { kind: "boolean" },
    onRequest: { kind: "any", knownAs: ["notifiers"] },
  },
  validate: checkApproval,
  execute: ask,
};

const operator = defineOperator(APPROVAL);

/** Unwraps each `param()`, so that templates and outputs inside it are filled in. */
function withPlainForm(options: unknown): never {
  if (!isPlainObject(options) || !isPlainObject(options.form) || sourceOf(options.form))
    return options as never;
  const fields = Object.entries(options.form).map(([name, field]) => [name, schemaOf(field)] as const);
  return { ...options, form: Object.fromEntries(fields) } as never;
}

/** Waits, with no slot or process, for a holder of `role` to approve or reject. */
export function approval<Form extends Values = Record<never, never>>(
  id: string,
  options: ApprovalOptions<Form> & TaskOptions,
): Task<Decision<Answers<Form>>> {
  return operator(id, withPlainForm(options)) as Task<unknown> as Task<Decision<Answers<Form>>>;
}

/** One request for each element. */
approval.map = function map<Element, Form extends Values = Record<never, never>>(
  id: string,
  list: Mappable<Element>,
  options: (item: Item<Element>) => ApprovalOptions<Form> & TaskOptions,
): Task<Decision<Answers<Form>>[]> {
  const plain =
    typeof options === "function" ? (item: Item<Element>) => withPlainForm(options(item)) : options;
  return operator.map(id, list, plain) as Task<unknown> as Task<Decision<Answers<Form>>[]>;
};
