import type { TaskNode } from "../definition.ts";
import { DagError, type Site } from "../site.ts";

const LONGEST_SUBJECT = 600;

/** Runs a check, and puts what it throws at the author's line. */
export function blaming<Result>(subject: string, site: Site, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    if (error instanceof DagError) throw error;
    // An id that is far too long would crowd the reason out of the message.
    const brief = subject.length > LONGEST_SUBJECT ? `${subject.slice(0, LONGEST_SUBJECT)}...` : subject;
    throw new DagError(`${brief}: ${error instanceof Error ? error.message : String(error)}`, site);
  }
}

export function blamingTask<Result>(task: TaskNode, check: () => Result): Result {
  return blaming(`Task ${JSON.stringify(task.id)} of DAG "${task.dag.dagId}"`, task.site, check);
}
