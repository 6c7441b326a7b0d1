// Apart from the loader, so that the types of `millrace/testing` need none of pg's.
export interface ImportError {
  filename: string;
  message: string;
  line: number | null;
}

export interface LoadReport {
  /** Those that the folder's files define, sorted. A file that failed still counts with its last good DAGs. */
  dagIds: string[];
  errors: ImportError[];
}
