import type { Entry } from "../layer/route.ts";
import { assetRoutes } from "./assets.ts";
import { backfillRoutes } from "./backfills.ts";
import { dagRoutes } from "./dags.ts";
import { instanceRoutes } from "./instances.ts";
import { logRoutes } from "./logs.ts";
import { markingRoutes } from "./marking.ts";
import { poolRoutes } from "./pools.ts";
import { recordRoutes } from "./records.ts";
import { roleRoutes } from "./roles.ts";
import { runRoutes } from "./runs.ts";
import { scheduleRoutes } from "./schedules.ts";
import { connectionRoutes, variableRoutes } from "./secrets.ts";
import { systemRoutes } from "./system.ts";
import { userRoutes } from "./users.ts";
import { xcomRoutes } from "./xcoms.ts";

/** By the headings of the OpenAPI document. The first route that matches answers, so `xcomEntries` precedes `{map_index}`. */
export const routeGroups: Record<string, Entry[]> = {
  DAGs: dagRoutes,
  Runs: runRoutes,
  Logs: logRoutes,
  XComs: xcomRoutes,
  "Task instances": [...instanceRoutes, ...markingRoutes],
  Schedules: scheduleRoutes,
  Backfills: backfillRoutes,
  Assets: assetRoutes,
  Variables: variableRoutes,
  Connections: connectionRoutes,
  Pools: poolRoutes,
  Records: recordRoutes,
  System: systemRoutes,
  "Users and roles": [...userRoutes, ...roleRoutes],
};
