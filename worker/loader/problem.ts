/** Why a file did not load. */
export interface Problem {
  message: string;
  /** The file that `line` is in, relative to the DAGs folder. It may be one that the DAG file imports. */
  source?: string;
  line?: number;
  /** The author's frames of the stack, innermost first, one to a line. */
  stack?: string;
  /** A file that the code tried to read and that was not there, relative to the DAGs folder. */
  missingFile?: string;
}

/** A fault of the author's files, as opposed to one of the machine or the database. */
export class LoadError extends Error {
  override name = "LoadError";
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function locatedMessage({ message, source, line }: Problem): string {
  return source === undefined || line === undefined ? message : `${source}:${line}: ${message}`;
}
