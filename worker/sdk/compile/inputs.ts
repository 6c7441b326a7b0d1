// What a task is given: its operator's options, its arguments and the list that it is mapped over.
import path from "node:path";
import type { TaskNode } from "../definition.ts";
import type { DagGraph, Expansion, Json } from "../graph.ts";
import { formatPath, preview } from "../json.ts";
import { combinationOf } from "../mapping.ts";
import { hasTemplate, namesScript, optionFault, type OptionSpec } from "../option-specs.ts";
import { describeSource, expressionFor, mapLeaves, sourceOf, sourcesIn } from "../references.ts";
import { operatorOptionsOf } from "../settings.ts";
import { checkTemplateSyntax } from "../templates/render.ts";
import { storedJson } from "./params.ts";

function checkOption(name: string, spec: OptionSpec, value: unknown): void {
  const source = spec.language ? sourcesIn(value).find(({ kind }) => kind !== "literal") : sourceOf(value);
  if (source && source.kind !== "literal" && (spec.language || spec.markup?.isCode)) {
    const expression = expressionFor(source);
    throw new Error(
      `${name} can't be ${describeSource(source)}, since that would run a value as code. To use the value as text, ` +
        `write {{ ${expression} }} in the ${name}. If it really is code that you trust, write "{{ ${expression} | raw }}".`,
    );
  }
  if (spec.isStoredFile && (source || hasTemplate(value)))
    throw new Error(
      `${name} is stored when the DAG loads, so it can't be a template, an output or a variable.`,
    );
  const fault = sourcesIn(value).length > 0 ? undefined : optionFault(name, spec, value);
  if (fault) throw new Error(fault);
}

/** Says whether the value is fully known at load. */
function checkLeaves(task: TaskNode, name: string, value: unknown): boolean {
  let isKnown = true;
  mapLeaves(value, (leaf, at) => {
    const source = sourceOf(leaf);
    if (source || hasTemplate(leaf)) isKnown = false;
    if (source?.kind === "item" && source.scope !== task.scope) {
      throw new Error(`${name}${formatPath(at)} is the item of a mapping that this task is not part of.`);
    }
    if (source?.kind === "variable" && (typeof source.key !== "string" || source.key === "")) {
      throw new Error(`variable() takes a key, as text. It got ${preview(source.key)}.`);
    }
    if (!hasTemplate(leaf)) return;
    try {
      checkTemplateSyntax(leaf);
    } catch (cause) {
      const advice = "If it is not meant as a template, wrap it in literal().";
      throw new Error(
        `the template in ${name}${formatPath(at)} is faulty. ${(cause as Error).message}\n${advice}`,
        { cause },
      );
    }
  });
  return isKnown;
}

export function checkInputs(task: TaskNode): void {
  const options = operatorOptionsOf(task);
  let isKnown = true;
  for (const [name, spec] of Object.entries(task.behaviour.options)) {
    checkOption(name, spec, options[name]);
    if (
      !checkLeaves(task, name, options[name]) ||
      [options[name]].flat().some((one) => namesScript(spec, one))
    )
      isKnown = false;
  }
  checkLeaves(task, "args", task.args);
  if (isKnown) task.behaviour.validate?.(options);
}

/** The tasks whose return value it reads. */
export function inputIdsOf(task: TaskNode): string[] {
  const ids = sourcesIn([task.options, task.args]).flatMap((source) =>
    source.kind === "xcom" && source.key === "return_value" ? source.task.id : [],
  );
  return [...new Set(ids)];
}

export function scriptsOf(task: TaskNode): DagGraph["scripts"] {
  return Object.entries(task.behaviour.options).flatMap(([name, spec]) => {
    const found: DagGraph["scripts"] = [];
    mapLeaves(task.options[name], (leaf) => {
      if (typeof leaf !== "string" || !(spec.isStoredFile || namesScript(spec, leaf))) return;
      found.push({
        path: path.posix.normalize(leaf),
        taskId: task.id,
        ...(spec.isStoredFile && { isVerbatim: true }),
      });
    });
    return found;
  });
}

export function compileExpansion(list: unknown): Expansion {
  const source = sourceOf(list);
  const combination = combinationOf(list);
  if (source?.kind === "xcom" && !source.isOptional)
    return { taskId: source.task.id, key: source.key, path: source.path };
  if (source?.kind === "xcom")
    throw new Error("it can't be mapped over an optional() output. Have a task turn that into a list.");
  if (source)
    throw new Error(`it can't be mapped over ${describeSource(source)}. Have a task return the list.`);
  if (Array.isArray(list)) return { list: storedJson(list, "the list to map over") as Json[] };
  if (!combination)
    throw new Error(`map() takes a list, a task's output, zip() or cross(). It got ${preview(list)}.`);
  if (combination.lists.length === 0) throw new Error(`${combination.kind}() needs at least one list.`);
  const parts = combination.lists.map(compileExpansion);
  return combination.kind === "zip" ? { zip: parts } : { cross: parts };
}
