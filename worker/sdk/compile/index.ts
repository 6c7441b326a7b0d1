// Checks a recorded DAG and turns it into the graph that is stored. Only the loader imports this.
import type { DagDefinition, GroupNode } from "../definition.ts";
import type { DagGraph, GraphEdge, GraphGroup, GraphTask } from "../graph.ts";
import { compileAlarms, type Alarms } from "../lateness.ts";
import type { DagOptions, TaskOptions } from "../options.ts";
import { compileSchedule } from "../schedule/compile.ts";
import { callbacksFor, ownerOf } from "../settings.ts";
import { DagError, lineOf, trackTaskSites } from "../site.ts";
import { count, textLength } from "../sizes.ts";
import { blaming, blamingTask } from "./blame.ts";
import { compileEdges } from "./edges.ts";
import { scriptsOf } from "./inputs.ts";
import { compileRunLimits } from "./limits.ts";
import { checkId } from "./names.ts";
import { sortTasks } from "./order.ts";
import { compileParams } from "./params.ts";
import { prioritiesOf } from "./priorities.ts";
import { checkDagOptions, checkGroupOptions, checkTaskOptions } from "./schemas.ts";
import { checkTask, compileTask, DEFAULT_RETRY_DELAY_MS, docsOf, millisecondsOf } from "./task.ts";

trackTaskSites();

function checkDefaults(subject: string, { site, options }: DagDefinition | GroupNode): void {
  const defaults: TaskOptions = options.defaults ?? {};
  blaming(`The defaults of ${subject}`, site, () => checkTaskOptions(defaults));
}

function compileGroup(group: GroupNode, dagId: string): GraphGroup {
  const subject = `${JSON.stringify(group.id)} of DAG "${dagId}"`;
  blaming(`Group ${subject}`, group.site, () => {
    checkId(group.ownId);
    checkGroupOptions(group.options);
  });
  checkDefaults(`group ${subject}`, group);
  const { id, parent, isMapped, options } = group;
  return {
    groupId: id,
    parentId: parent?.id ?? null,
    isMapped,
    tooltip: options.tooltip ?? null,
    maxActiveTasks: options.maxActiveTasks ?? null,
    retries: options.retries ?? 0,
    retryDelayMs: millisecondsOf(options.retryDelay) ?? DEFAULT_RETRY_DELAY_MS,
  };
}

function checkMembers({ dagId, tasks, groups, uncalled }: DagDefinition): void {
  const seen = new Map<string, { site: DagDefinition["site"] }>();
  for (const node of [...groups, ...tasks]) {
    const first = seen.get(node.id);
    if (first) {
      throw new DagError(
        `DAG "${dagId}" uses the id "${node.id}" twice; the other use is at line ${lineOf(first.site)}. Tasks and groups ` +
          `each need their own. To call one definition again, write .with({ id: "${node.ownId}_2" })(...).`,
        node.site,
      );
    }
    seen.set(node.id, node);
  }
  for (const { id, site } of uncalled) {
    throw new DagError(
      `Task "${id}" of DAG "${dagId}" is defined but never called, so it would not run. ` +
        `Call it, as in task("${id}", fn)(), or remove it.`,
      site,
    );
  }
}

function compileTasks(definition: DagDefinition, zone: string): { tasks: GraphTask[]; edges: GraphEdge[] } {
  for (const task of definition.tasks) blamingTask(task, () => checkTask(task));
  checkMembers(definition);
  const sorted = sortTasks(definition);
  const priorities = prioritiesOf(sorted);
  const edges = compileEdges(definition, sorted);
  const incoming = Map.groupBy(edges, (edge) => edge.downstreamId);
  const tasks = definition.tasks.map((task, position) => {
    const own = incoming.get(task.id) ?? [];
    const placement = {
      position,
      priority: priorities.get(task) ?? 1,
      directCount: own.filter((edge) => !edge.isIndirect).length,
      requiredCount: own.filter((edge) => edge.isRequired).length,
    };
    return blamingTask(task, () => compileTask(task, placement, zone));
  });
  return { tasks, edges };
}

function alarmsOf(options: DagOptions): Alarms | null {
  const alarms = compileAlarms(options.late);
  if (alarms || callbacksFor("late", options).length === 0) return alarms;
  throw new Error(
    'its onLate would never be called. Say when a run is late, as in late: { endBy: "09:00" }.',
  );
}

/** Throws a `DagError`, whose stack starts at the author's line, for the first fault. */
export function compileDag(definition: DagDefinition): DagGraph {
  const { dagId, options, site } = definition;
  const subject = `DAG ${JSON.stringify(dagId)}`;
  blaming(subject, site, () => {
    checkId(dagId);
    checkDagOptions(options);
  });
  checkDefaults(subject, definition);
  // As in Airflow, dates in the defaults are the DAG's when it has none.
  const startDate = options.startDate ?? options.defaults?.startDate ?? undefined;
  const endDate = options.endDate ?? options.defaults?.endDate ?? undefined;
  const schedule = blaming(subject, site, () => compileSchedule({ ...options, startDate, endDate }));
  const params = blaming(subject, site, () => compileParams(options.params ?? {}, schedule.summary !== null));
  const groups = definition.groups.map((group) => compileGroup(group, dagId));
  const { tasks, edges } = compileTasks(definition, schedule.timezone);
  const graph: DagGraph = {
    dagId,
    line: lineOf(site),
    schedule,
    ...blaming(subject, site, () => compileRunLimits(options)),
    maxActiveTasks: options.maxActiveTasks ?? null,
    runTimeoutMs: millisecondsOf(options.runTimeout),
    alarms: blaming(subject, site, () => alarmsOf(options)),
    callbacks: (["success", "failure", "late"] as const).filter(
      (event) => callbacksFor(event, options).length > 0,
    ),
    dependsOnPast: tasks.some((task) => task.dependsOnPast),
    hasDatedTasks: tasks.some((task) => task.startDate !== null || task.endDate !== null),
    hasSlas: tasks.some((task) => task.slaMs !== null),
    pausedOnCreation: options.pausedOnCreation ?? null,
    owner: ownerOf(definition),
    tags: [...new Set(options.tags)],
    description: options.description ?? null,
    docs: docsOf(options),
    params,
    files: [...(options.files ?? [])],
    scripts: definition.tasks.flatMap(scriptsOf),
    groups,
    tasks,
    edges,
  };
  count(definition, "characters of text", textLength(graph), site);
  return graph;
}
