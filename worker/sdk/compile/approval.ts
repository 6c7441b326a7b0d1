// What can be checked of an approval at load, though some of its options have no value yet.
import { checkApproval } from "../approval.ts";
import type { TaskNode, Values } from "../definition.ts";
import { preview } from "../json.ts";
import { hasTemplate } from "../option-specs.ts";
import { describeSource, mapLeaves, sourceOf } from "../references.ts";
import { readMoment } from "../schedule/moments.ts";
import { callbacksFor, operatorOptionsOf } from "../settings.ts";
import { compileForm } from "./form.ts";

function knownPart(values: Values): Values {
  const known = Object.entries(values).filter(([, value]) => {
    let isKnown = true;
    mapLeaves(value, (leaf) => (isKnown &&= !sourceOf(leaf) && !hasTemplate(leaf)));
    return isKnown;
  });
  return Object.fromEntries(known);
}

export function checkApprovalTask(task: TaskNode): void {
  const options = operatorOptionsOf(task);
  const source = sourceOf(options.form);
  if (source)
    throw new Error(`form can't be ${describeSource(source)}. Write its fields, whose defaults can be.`);
  const known = knownPart(options);
  checkApproval(known);
  compileForm(knownPart((options.form ?? {}) as Values), known.onDeadline);
  if (typeof known.deadline === "string") readMoment("deadline", known.deadline, "UTC");
  if (options.onDeadline != null && options.deadline == null) {
    throw new Error("its onDeadline would do nothing without a deadline.");
  }
  if (callbacksFor("approval", options).some((one) => typeof one !== "function" || sourceOf(one))) {
    throw new Error(
      `onRequest must be a function or a list of functions, not ${preview(options.onRequest)}.`,
    );
  }
  if (task.options.doXcomPush === false || task.options.multipleOutputs) {
    throw new Error(
      "an approval's result is always its decision, so it takes no doXcomPush or multipleOutputs.",
    );
  }
}
