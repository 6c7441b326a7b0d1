// Fills in a task's references and renders its templates. Only the author's text is rendered, never what is filled in.
import type { Questions } from "../attempt.ts";
import type { Values } from "../definition.ts";
import { formatPath, preview, storableText } from "../json.ts";
import type { Markup, TextPiece } from "../markup.ts";
import { hasTemplate, namesScript, optionFault, type OptionSpec } from "../option-specs.ts";
import {
  describeSource,
  mapLeaves,
  sourceOf,
  type Path,
  type Source,
  type XcomSource,
} from "../references.ts";
import type { TemplateTarget } from "../templates/scope.ts";
import { gathersNothing } from "./plan.ts";
import type { Session } from "./session.ts";
import { readScript, render } from "./templates.ts";

type Answer = Questions["xcom"]["answer"];

const ABSENT = Symbol("absent");
const MOST_QUESTIONS_AT_ONCE = 32;

const STATE_PHRASES: Record<string, string> = {
  skipped: "was skipped",
  failed: "failed",
  upstream_failed: "did not run, because a task before it failed",
};

function valueAt(root: unknown, path: string[]): unknown {
  let value = root;
  for (const step of path) {
    if (value == null || !Object.hasOwn(Object(value) as object, step)) return ABSENT;
    value = (value as Values)[step];
  }
  return value;
}

function valueOfXcom(source: XcomSource, { state, isList, value }: Answer): unknown {
  const isUsable = state === "success" || (isList && (state === "skipped" || source.isOptional));
  const whole = isList ? (value ?? []) : value;
  const isPushed = whole !== undefined || source.key === "return_value";
  const part = isUsable && isPushed ? valueAt(whole, source.path) : ABSENT;
  if (part !== ABSENT) return part;
  if (source.isOptional) return undefined;

  const phrase = STATE_PHRASES[state ?? ""] ?? "has not finished";
  const problem = !isUsable
    ? `${isList ? "an item of " : ""}"${source.task.id}" ${phrase}`
    : isPushed
      ? `there is no such field in ${preview(whole)}`
      : `"${source.task.id}" pushed nothing under that key`;
  throw new Error(
    `This task needs ${describeSource(source)}, but ${problem}. To go on without it, pass it with .optional().`,
  );
}

/** Resolves references for one attempt, and asks for each XCom once. */
export function resolverFor({ plan, brief, host, context }: Session): (source: Source) => unknown {
  const answers = new Map<string, Promise<Answer>>();

  return (source) => {
    if (source.kind === "literal") return mapLeaves(source.value, (leaf) => leaf);
    if (source.kind === "variable") return context.variable(source.key, source.fallback);
    if (source.kind === "item") {
      const part = valueAt(brief.item, source.path);
      if (part !== ABSENT) return part;
      throw new Error(
        `This task needs ${describeSource(source)}, but there is no such field in ${preview(brief.item)}.`,
      );
    }
    const { task, key } = source;
    if (key === "return_value" && brief.inputs && Object.hasOwn(brief.inputs, task.id)) {
      return valueOfXcom(source, { state: "success", isList: false, value: brief.inputs[task.id] });
    }
    const name = `${task.id}\0${key}`;
    const answer = answers.get(name) ?? host.ask("xcom", { taskId: task.id, key });
    answers.set(name, answer);
    return answer.then((given) =>
      valueOfXcom(source, gathersNothing(task, plan, given) ? { ...given, isList: true } : given),
    );
  };
}

export interface Inputs {
  options: Values;
  args: unknown[];
  /** What each template gave, by where it stands, such as `command` or `env.DAY`. */
  rendered: Record<string, string>;
}

/** As much of a plan as says what to fill in. */
interface Given {
  task: { behaviour: { options: Record<string, OptionSpec> }; args: unknown[] };
  options: Values;
}

function asValues(value: unknown, markup: Markup, path: Path, options: Values): unknown {
  return mapLeaves(value, (text, rest) =>
    typeof text === "string" ? markup.write([{ text, isCode: false }], [...path, ...rest], options) : text,
  );
}

/** Throws if an option's value is of the wrong kind, and drops those that have none. */
export function checkFilledIn(options: Values, specs: Record<string, OptionSpec>): Values {
  for (const [name, spec] of Object.entries(specs)) {
    const fault = optionFault(name, spec, options[name]);
    if (fault) throw new TypeError(`The option ${fault}`);
    if (options[name] == null) delete options[name];
  }
  return options;
}

export async function fillIn(
  session: Session,
  options: Values,
  specs: Record<string, OptionSpec>,
): Promise<Values> {
  const given = { task: { behaviour: { options: specs }, args: [] }, options };
  return checkFilledIn((await resolveInputs(session, given, resolverFor(session))).options, specs);
}

export async function resolveInputs(
  session: Session,
  plan: Given,
  resolve: (source: Source) => unknown,
): Promise<Inputs> {
  const { behaviour, args } = plan.task;
  const rendered: Record<string, string> = {};

  async function optionAlone(name: string): Promise<unknown> {
    const alone = { task: { behaviour, args: [] }, options: { [name]: plan.options[name] } };
    return (await resolveInputs(session, alone, resolve)).options[name];
  }

  async function languageOf(spec: OptionSpec | undefined): Promise<TemplateTarget> {
    return typeof spec?.language === "function" ? spec.language(optionAlone) : (spec?.language ?? "text");
  }

  /** A step that gives the leaf's value, or nothing for a leaf that is its own value. */
  function stepFor(leaf: unknown, [side, ...path]: Readonly<Path>): (() => unknown) | undefined {
    const source = sourceOf(leaf);
    const markup = side === "options" ? behaviour.options[path[0] ?? ""]?.markup : undefined;
    if (source && markup && source.kind !== "literal")
      return async () => asValues(await resolve(source), markup, path, plan.options);
    if (source) return () => resolve(source);
    const spec = side === "options" ? behaviour.options[path[0] ?? ""] : undefined;
    const isScript = spec !== undefined && namesScript(spec, leaf);
    if (!isScript && !hasTemplate(leaf)) return undefined;
    const place = side === "args" ? `args${formatPath(path)}` : formatPath(path).replace(/^\./, "");
    return async () => {
      const target = markup && ((pieces: TextPiece[]) => markup.write(pieces, path, plan.options));
      const text = await render(
        session,
        isScript ? await readScript(leaf) : leaf,
        target ?? (await languageOf(spec)),
      );
      rendered[place] = storableText(text);
      return text;
    };
  }

  const given = { options: plan.options, args };
  const steps: ((() => unknown) | undefined)[] = [];
  const copy = mapLeaves(given, (leaf, path) => {
    steps.push(stepFor(leaf, path));
    return leaf;
  }) as typeof given;
  const needed = steps.filter((step) => step !== undefined);
  if (needed.length === 0) return { ...copy, rendered };

  const values: unknown[] = [];
  for (let first = 0; first < needed.length; first += MOST_QUESTIONS_AT_ONCE) {
    values.push(
      ...(await Promise.all(needed.slice(first, first + MOST_QUESTIONS_AT_ONCE).map(async (step) => step()))),
    );
  }
  let [leaves, taken] = [0, 0];
  return {
    ...(mapLeaves(copy, (leaf) => (steps[leaves++] ? values[taken++] : leaf)) as typeof given),
    rendered,
  };
}
