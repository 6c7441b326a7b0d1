import { checkCall, requireFrame, withFrame } from "./builder.ts";
import type { GroupNode } from "./definition.ts";
import { linkable, type Linkable } from "./dependencies.ts";
import type { Task } from "./handle.ts";
import { mapOver, type Item, type Mappable } from "./mapping.ts";
import { mergeOptions, type GroupOptions } from "./options.ts";
import { ORDER_ADVICE, output, refusingFields, sourceOf, type Output } from "./references.ts";
import { captureSite, DagError } from "./site.ts";
import { count } from "./sizes.ts";

/** Edges to a group lead to its first tasks, and edges from it leave its last. */
export interface Group<Result = unknown> extends Linkable {
  readonly groupId: string;
  /** What the body returned. */
  readonly result: Result;
}

/** A group whose body returns an output also stands for that output. */
type GroupOf<Result> = Group<Result> & (Result extends Output<infer Value> ? Output<Value> : unknown);

type MappedGroupOf<Result> =
  Result extends Task<infer Value> ? Group<Output<Value[]>> & Output<Value[]> : Group<unknown>;

function addGroup(ownId: string, body: () => unknown, options: GroupOptions, isMapped: boolean): Group {
  const frame = requireFrame(`Group "${ownId}"`);
  const id = frame.prefix + ownId;
  const node: GroupNode = {
    id,
    ownId,
    site: captureSite(),
    options,
    parent: frame.group,
    isMapped,
    tasks: new Set(),
    upstream: new Set(),
  };
  count(frame.dag, "groups");
  frame.dag.groups.push(node);
  const prefix = options.prefixGroupId === false ? "" : `${id}.`;
  const defaults = mergeOptions(frame.defaults, options.defaults ?? {});
  const result = withFrame({ ...frame, group: node, prefix, defaults }, `group "${id}"`, body);
  const source = sourceOf(result);
  if (isMapped && source?.kind === "xcom" && source.path.length > 0) {
    throw new DagError(
      `Mapped group "${id}" returns a field of a result. Return the task, whose results are gathered.`,
    );
  }
  const handle = {
    ...(source?.kind === "xcom" && output(source)),
    ...linkable(node),
    groupId: id,
    result,
    valueOf(): unknown {
      throw new DagError(`Group "${id}" is not a number. ${ORDER_ADVICE}`);
    },
  } as Linkable as Group;
  return source?.kind === "xcom" ? refusingFields(source, handle) : handle;
}

/** Groups the tasks that `body` adds, and puts `id.` before their ids. */
export function group<Result>(id: string, body: () => Result, options: GroupOptions = {}): GroupOf<Result> {
  checkCall("group", id, options, body ?? null);
  return addGroup(id, body, options, false) as GroupOf<Result>;
}

/** Runs the whole group once for each element. Within it, each item waits only for its own upstream tasks. */
group.map = function map<Element, Result>(
  id: string,
  list: Mappable<Element>,
  body: (item: Item<Element>) => Result,
  options: GroupOptions = {},
): MappedGroupOf<Result> {
  checkCall("group.map", id, options, body ?? null);
  const add = (item: Item<Element>): Group => addGroup(id, () => body(item), options, true);
  return mapOver(`Group "${id}"`, list, add) as MappedGroupOf<Result>;
};
