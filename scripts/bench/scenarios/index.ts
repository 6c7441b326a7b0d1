import type { Scenario } from "../scenario.ts";
import { backfill } from "./backfill.ts";
import { blocked } from "./blocked.ts";
import { features } from "./features.ts";
import { historyLists } from "./history-lists.ts";
import { historyThroughput } from "./history-throughput.ts";
import { idle } from "./idle.ts";
import { largeDags } from "./large-dags.ts";
import { limits } from "./limits.ts";
import { manyDags } from "./many-dags.ts";
import { shapes } from "./shapes.ts";
import { smallLists } from "./small-lists.ts";
import { steady } from "./steady.ts";
import { taskWork } from "./task-work.ts";
import { throughput } from "./throughput.ts";
import { triggerLatency } from "./trigger.ts";
import { workers } from "./workers.ts";

/** In the order in which they run. Idle comes first, while Airflow too has done next to nothing. */
export const scenarios: Record<string, Scenario> = {
  idle,
  throughput,
  trigger: triggerLatency,
  "small-lists": smallLists,
  "task-work": taskWork,
  limits,
  shapes,
  features,
  "many-dags": manyDags,
  blocked,
  "large-dags": largeDags,
  backfill,
  workers,
  "history-lists": historyLists,
  "history-throughput": historyThroughput,
  steady,
};
