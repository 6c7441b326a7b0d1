// Exports for evaluateInChild to call.
import type { DagDefinition } from "../../sdk/registry.ts";

export function describeDag(definition: DagDefinition, argument: unknown) {
  return { dagId: definition.dagId, argument };
}

/** Runs the function that a test DAG gave as its `onSuccess`. */
export function callOnSuccess(definition: DagDefinition) {
  return (definition.options.onSuccess as () => unknown)();
}
