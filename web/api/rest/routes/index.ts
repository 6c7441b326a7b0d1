import type { Entry } from "../layer/route.ts";
import { approvalRoutes } from "./approvals.ts";
import { assetRoutes } from "./assets.ts";
import { backfillRoutes } from "./backfills.ts";
import { calendarRoutes } from "./calendars.ts";
import { dagRoutes } from "./dags.ts";
import { hitlRoutes } from "./hitl.ts";
import { holdRoutes } from "./holds.ts";
import { instanceRoutes } from "./instances.ts";
import { latenessRoutes } from "./lateness.ts";
import { logRoutes } from "./logs.ts";
import { markingRoutes } from "./marking.ts";
import { poolRoutes } from "./pools.ts";
import { reasonRoutes } from "./reasons.ts";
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
  "Task instances": [...reasonRoutes, ...instanceRoutes, ...markingRoutes],
  Holds: holdRoutes,
  Approvals: [...approvalRoutes, ...hitlRoutes],
  Schedules: [...scheduleRoutes, ...latenessRoutes],
  Calendars: calendarRoutes,
  Backfills: backfillRoutes,
  Assets: assetRoutes,
  Variables: variableRoutes,
  Connections: connectionRoutes,
  Pools: poolRoutes,
  Records: recordRoutes,
  System: systemRoutes,
  "Users and roles": [...userRoutes, ...roleRoutes],
};
