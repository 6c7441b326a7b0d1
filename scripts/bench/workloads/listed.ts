import { range, type Workload } from "./workload.ts";

/** What Millrace and Airflow both list: 50 DAGs, of which the first has a run of 100 tasks. */
export const listed: Workload[] = range(50).map((index) => ({
  dagId: `listed_${index}`,
  form: "fan",
  runs: 1,
  tasks: index === 0 ? 100 : 3,
}));
