import type { PgResource } from "postgraphile/@dataplan/pg";
import type { Step } from "postgraphile/grafast";

export function viewNamed(build: Pick<GraphileBuild.Build, "input">, name: string): PgResource {
  const resources = Object.values(build.input.pgRegistry.pgResources) as PgResource[];
  const view = resources.find((resource) => !resource.parameters && resource.extensions?.pg?.name === name);
  if (!view) throw new Error(`There is no view millrace.${name}`);
  return view;
}

export function functionNamed(build: Pick<GraphileBuild.Build, "input">, name: string): PgResource {
  const resources = Object.values(build.input.pgRegistry.pgResources) as PgResource[];
  const routine = resources.find((resource) => resource.parameters && resource.name === name);
  if (!routine) throw new Error(`There is no function millrace.${name}`);
  return routine;
}

/** Plans the look-up of a view's row by its key. */
export function rowOf(build: GraphileBuild.Build, name: string, valueOf: (column: string) => Step): Step {
  const view = viewNamed(build, name);
  const key = view.uniques.find((unique) => unique.isPrimary)?.attributes ?? [];
  return view.get(Object.fromEntries(key.map((column) => [column, valueOf(column)])));
}
