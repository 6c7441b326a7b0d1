import type { Bench } from "../scenario.ts";
import type { Workload } from "./workload.ts";

export const fanOut = (bench: Bench): Workload => ({
  dagId: "fan_out",
  form: "fan",
  runs: 1,
  tasks: bench.sized(5000),
});

export const manyRuns = (bench: Bench): Workload => ({
  dagId: "many_runs",
  form: "chain",
  runs: bench.sized(1000),
  tasks: 10,
});

export const mapped = (bench: Bench): Workload => ({
  dagId: "mapped",
  form: "mapped",
  runs: 1,
  tasks: bench.sized(10_000),
});

export const chain = (bench: Bench): Workload => ({
  dagId: "chain",
  form: "chain",
  runs: 1,
  tasks: bench.sized(1000, 2),
  body: "relay",
});

export const clock: Workload = { dagId: "clock", form: "fan", runs: 1, tasks: 1, body: "clock" };
