import { range, type Workload } from "./workload.ts";

/** What Millrace and Airflow both list: 50 DAGs, of which the first has a run of 100 tasks. */
export const listed: Workload[] = range(50).map((index) => ({
  dagId: `listed_${index}`,
  form: "fan",
  runs: 1,
  tasks: index === 0 ? 100 : 3,
}));

export const listPaths = {
  dags: { path: "/dags?limit=50", rows: 50, title: "50 DAGs" },
  instances: {
    path: "/dags/listed_0/dagRuns/listed/taskInstances?limit=100",
    rows: 100,
    title: "100 task instances",
  },
};
