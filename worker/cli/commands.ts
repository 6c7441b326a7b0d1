import type { Command } from "commander";

type Register = (program: Command) => void;

/** In the order of the help. Only the one that is named gets loaded, which keeps the start quick. */
const GROUPS: Record<string, () => Promise<Register>> = {
  init: async () => (await import("./init.ts")).registerInit,
  standalone: async () => (await import("./standalone.ts")).registerStandalone,
  scheduler: async () => (await import("./scheduler.ts")).registerScheduler,
  worker: async () => (await import("./worker.ts")).registerWorker,
  webserver: async () => (await import("./webserver.ts")).registerWebserver,
  "api-server": async () => (await import("./webserver.ts")).registerApiServer,
  dags: async () => (await import("./dags.ts")).registerDags,
  tasks: async () => (await import("./tasks.ts")).registerTasks,
  xcoms: async () => (await import("./xcoms.ts")).registerXcoms,
  approvals: async () => (await import("./approvals.ts")).registerApprovals,
  backfill: async () => (await import("./backfill.ts")).registerBackfill,
  assets: async () => (await import("./assets.ts")).registerAssets,
  calendars: async () => (await import("./calendars.ts")).registerCalendars,
  pools: async () => (await import("./pools.ts")).registerPools,
  variables: async () => (await import("./variables.ts")).registerVariables,
  connections: async () => (await import("./connections.ts")).registerConnections,
  "rotate-secret-key": async () => (await import("./secrets.ts")).registerRotation,
  workers: async () => (await import("./workers.ts")).registerWorkers,
  health: async () => (await import("./health.ts")).registerHealth,
  jobs: async () => (await import("./jobs.ts")).registerJobs,
  users: async () => (await import("./users.ts")).registerUsers,
  roles: async () => (await import("./roles.ts")).registerRoles,
  tokens: async () => (await import("./tokens.ts")).registerTokens,
  audit: async () => (await import("./audit.ts")).registerAudit,
  db: async () => (await import("./db.ts")).registerDb,
  config: async () => (await import("./config.ts")).registerConfig,
  info: async () => (await import("./info.ts")).registerInfo,
  "task-pod": async () => (await import("./task-pod.ts")).registerTaskPod,
  version: async () => (await import("./version.ts")).registerVersion,
};

/** `db shell` goes without, since psql has a -v of its own. */
function addVerboseFlag(command: Command): void {
  if (command.commands.length > 0) command.commands.forEach(addVerboseFlag);
  else if (command.name() !== "shell")
    command.option("-v, --verbose", "log more, and show where an error arose");
}

/** Adds the group of this name, or all of them if there is none. */
export async function addCommands(program: Command, name?: string): Promise<void> {
  const named = Object.entries(GROUPS).filter(([group]) => group === name);
  for (const [, load] of named.length > 0 ? named : Object.entries(GROUPS)) (await load())(program);
  addVerboseFlag(program);
}
