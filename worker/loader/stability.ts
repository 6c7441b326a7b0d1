// A worker evaluates the file again, elsewhere and later, so two loads of it have to agree.
import type { DagGraph } from "../sdk/graph.ts";
import { graphDifference } from "./graph-difference.ts";
import { LoadError } from "./problem.ts";

const LONGEST_SHOWN_VALUE = 200;
const ADVICE =
  "A DAG must come out the same at every load. Write a fixed value in place of the time, a random number or an " +
  "absolute path, or work it out inside a task. List the files that the DAG file reads in the DAG's `files`.";

function show(value: unknown): string {
  const text = value === undefined ? "absent" : JSON.stringify(value);
  return text.length > LONGEST_SHOWN_VALUE ? `${text.slice(0, LONGEST_SHOWN_VALUE)}...` : text;
}

export function refuseIfUnstable(filename: string, first: DagGraph[], second: DagGraph[]): void {
  const refusal = (graph: DagGraph, what: string): LoadError =>
    new LoadError({
      message: `The DAG "${graph.dagId}" ${what}. ${ADVICE}`,
      source: filename,
      line: graph.line ?? undefined,
    });
  const onlyOnce = "was defined by only one of two loads of the same code";
  const unmatched = new Map(second.map((graph) => [graph.dagId, graph]));
  for (const graph of first) {
    const twin = unmatched.get(graph.dagId);
    if (!twin) throw refusal(graph, `${onlyOnce}, so its dagId may not be fixed`);
    unmatched.delete(graph.dagId);
    const difference = graphDifference(graph, twin);
    if (!difference) continue;
    const change = `${difference.field} was ${show(difference.first)} and then ${show(difference.second)}`;
    throw refusal(graph, `changed between two loads of the same code: ${change}`);
  }
  const [extra] = unmatched.values();
  if (extra) throw refusal(extra, onlyOnce);
}
