import type { Scenario } from "../scenario.ts";
import { historyLists } from "./history-lists.ts";
import { historyThroughput } from "./history-throughput.ts";
import { manyDags } from "./many-dags.ts";
import { throughput } from "./throughput.ts";

/** In the order in which they run. */
export const scenarios: Record<string, Scenario> = {
  throughput,
  "history-lists": historyLists,
  "history-throughput": historyThroughput,
  "many-dags": manyDags,
};
