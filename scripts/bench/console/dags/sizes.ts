// Among the DAGs, since they can import only from their own folder.
export const sizes = {
  dags: 10_000,
  /** The first page of the DAG list, which has a full row of bars for each. */
  dagsWithHistory: 50,
  history: 14,
  tasks: 1000,
  runs: 100,
  logLines: 100_000,
};

export const lastWords = "The ledger refused the last batch";
