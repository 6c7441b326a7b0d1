import { checkCall, openFrame, withFrame } from "./builder.ts";
import { context, type Context } from "./context.ts";
import type { DagDefinition } from "./definition.ts";
import type { DagOptions } from "./options.ts";
import type { ParamValues } from "./params.ts";
import { currentFileTally, register } from "./registry.ts";
import { captureSite, DagError } from "./site.ts";
import { count } from "./sizes.ts";

export interface DagTools<Params> {
  /** `context()`, with this DAG's params typed. */
  context: () => Context<ParamValues<Params>>;
}

/** Defines a DAG. The body runs when the file loads, and adds the tasks. */
export function dag<Params extends Record<string, unknown> = Record<string, unknown>>(
  dagId: string,
  options: DagOptions<Params>,
  body: (tools: DagTools<Params>) => void,
): DagDefinition {
  checkCall("dag", dagId, options, body ?? null);
  if (openFrame()) throw new DagError(`DAG "${dagId}" is inside another DAG. Use group(), or move it out.`);
  const definition: DagDefinition = {
    dagId,
    options: { ...options },
    site: captureSite(),
    tasks: [],
    tasksById: new Map(),
    groups: [],
    uncalled: new Set(),
    tally: {},
    fileTally: currentFileTally(),
  };
  count(definition, "DAGs");
  const frame = { dag: definition, group: null, prefix: "", defaults: { ...options.defaults }, scope: null };
  withFrame(frame, `DAG "${dagId}"`, () => body({ context } as DagTools<Params>));
  register(definition);
  return definition;
}
