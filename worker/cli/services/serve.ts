import type { Command } from "commander";
import type { MonitoringSettings } from "../../../db/client/monitoring-settings.ts";
import { loadMonitoringSettings, loadSettings, type Settings } from "../../../db/client/settings.ts";
import type { Logger } from "../../processes/log.ts";
import { withDatabaseUrl } from "../database/location.ts";
import { checkConnection } from "../database/session.ts";
import { EXIT_FAILURE, explain, UsageError } from "../terminal/failure.ts";
import { say } from "../terminal/streams.ts";
import { type DaemonFlags, holdPidFile, reportReady, startDaemon, takeDaemonRole } from "./daemon.ts";
import type { Part, PartContext, RunningPart } from "./parts.ts";
import { Shutdown } from "./shutdown.ts";
import { releaseMemoryWhenQuiet } from "./spare-memory.ts";

export interface ServiceFlags extends DaemonFlags {
  verbose?: boolean;
}

export interface Service {
  name: string;
  /** They start together, and stop one by one from the last. */
  parts: Part[];
  /** Runs the local cluster itself, unless there is a MILLRACE_DATABASE_URL. */
  hostsCluster?: boolean;
  prepare?: (context: PartContext) => Promise<void>;
  banner?: (context: PartContext) => Promise<string[]>;
}

/** A long-running command, with the flags that they all have. */
export function serviceCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .option("-D, --daemon", "run in the background")
    .option("--pid <file>", `keep the process id here (with -D: ${name}.pid in the home folder)`)
    .option("--stdout <file>", `with -D, where stdout goes (default: ${name}.log in the home folder)`)
    .option("--stderr <file>", "with -D, where stderr and so the log go (default: the same)")
    .option("-l, --log-file <file>", "append the log to this file, as JSON lines, instead of stderr");
}

async function openLog(
  name: string,
  { logFile, verbose }: ServiceFlags,
  { logLevel, logFormat }: Settings & MonitoringSettings,
): Promise<Logger> {
  const level = verbose ? "debug" : logLevel;
  const { createJsonLogger, createLogger } = await import("../../processes/log.ts");
  return logFile || logFormat === "json" ? createJsonLogger(level, name, logFile) : createLogger(level);
}

/** Never resolves for a service that is more than a worker: draining must not take its database or console away. */
async function allDrained(starting: Promise<RunningPart>[]): Promise<void> {
  const never = new Promise<void>(() => undefined);
  await Promise.all(starting.map(async (part) => (await part).drainRequested ?? never));
}

async function runParts(
  service: Service,
  context: PartContext,
  shutdown: Shutdown,
  announce: (banner: string[]) => void,
): Promise<void> {
  await checkConnection(context.url);
  await service.prepare?.(context);
  if (shutdown.isRequested) return;
  const starting = service.parts.map((start) => start(context));
  try {
    await Promise.race([Promise.all(starting), shutdown.requested]);
    if (!shutdown.isRequested) announce((await service.banner?.(context)) ?? []);
    await Promise.race([shutdown.requested, allDrained(starting)]);
  } finally {
    for (const started of starting.toReversed()) {
      const part = await started.catch(() => undefined);
      if (part) await shutdown.stop(part);
    }
  }
}

async function withHostedCluster(
  homeFolder: string,
  shutdown: Shutdown,
  use: (url: string) => Promise<void>,
): Promise<void> {
  const { hostLocalCluster } = await import("../../../db/client/cluster/index.ts");
  let crash: Error | undefined;
  const cluster = await hostLocalCluster(homeFolder, {
    onCrash(error) {
      crash = error;
      shutdown.request(0);
    },
  });
  await use(cluster.url).finally(() => cluster.stop());
  if (crash) throw crash;
}

/** Runs a service until a signal ends it. */
export async function serve(service: Service, flags: ServiceFlags): Promise<void> {
  if (!flags.daemon && (flags.stdout ?? flags.stderr)) throw new UsageError("--stdout and --stderr need -D.");
  const daemonPidFile = takeDaemonRole();
  const settings = { ...loadSettings(), ...loadMonitoringSettings() };
  if (flags.daemon && !daemonPidFile) return startDaemon(service.name, flags, settings.homeFolder);

  const log = await openLog(service.name, flags, settings);
  const shutdown = new Shutdown(log);
  releaseMemoryWhenQuiet((err) => log.debug({ err }, "Could not release spare memory"));
  const pidFile = daemonPidFile ?? flags.pid;
  if (pidFile) holdPidFile(pidFile, service.name);
  const announce = daemonPidFile ? reportReady : (banner: string[]) => banner.forEach(say);
  const run = (url: string): Promise<void> =>
    runParts(service, { ...settings, url, log }, shutdown, announce);
  try {
    if (service.hostsCluster && !settings.databaseUrl)
      await withHostedCluster(settings.homeFolder, shutdown, run);
    else await withDatabaseUrl("refuse", run);
    log.info("Stopped");
  } catch (err) {
    if (settings.logFormat !== "json" || flags.logFile || !log.isLevelEnabled("fatal")) throw err;
    log.fatal({ err }, explain(err));
    process.exitCode = EXIT_FAILURE;
  }
}
