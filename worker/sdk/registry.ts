import type { DagDefinition } from "./definition.ts";
import { DagError } from "./site.ts";
import type { Tally } from "./sizes.ts";

export type { DagDefinition };

let collected: Map<string, DagDefinition> | undefined;
let tally: Tally = {};
let previousLoad: Promise<unknown> = Promise.resolve();

export function currentFileTally(): Tally {
  return collected ? tally : {};
}

export function register(definition: DagDefinition): void {
  if (collected?.has(definition.dagId)) {
    throw new DagError(
      `This file defines the DAG "${definition.dagId}" twice. Give each its own id.`,
      definition.site,
    );
  }
  collected?.set(definition.dagId, definition);
}

/** The DAGs that `dag()` registered while `load` ran. Loads take turns, so none gets another's DAGs. */
export function collectDags(load: () => Promise<unknown>): Promise<DagDefinition[]> {
  const result = previousLoad.then(async () => {
    const definitions = (collected = new Map<string, DagDefinition>());
    tally = {};
    try {
      await load();
    } finally {
      collected = undefined;
    }
    return [...definitions.values()];
  });
  previousLoad = result.catch(() => undefined);
  return result;
}
