import { hostname } from "node:os";
import { type Command, Option } from "commander";
import { withSession } from "./database/session.ts";
import { integerFrom } from "./input/values.ts";
import { UsageError } from "./terminal/failure.ts";
import { say } from "./terminal/streams.ts";

/** A scheduler does the work of all three of Airflow's. */
const ROLES: Record<string, string> = {
  SchedulerJob: "scheduler",
  TriggererJob: "scheduler",
  DagProcessorJob: "scheduler",
  WorkerJob: "worker",
};

interface CheckFlags {
  jobType?: string;
  hostname?: string;
  local?: boolean;
  limit: number;
  allowMultiple?: boolean;
}

async function check(flags: CheckFlags): Promise<void> {
  if (flags.local && flags.hostname) throw new UsageError("Give --hostname or --local, not both.");
  if (flags.allowMultiple && flags.limit === 1)
    throw new UsageError("--allow-multiple needs a --limit above 1, or 0 for none.");
  const { length: alive } = await withSession((session) =>
    session.rows(
      `select from millrace.workers
       where is_fresh and role = coalesce($1, role) and hostname = coalesce($2, hostname) limit nullif($3, 0)`,
      flags.jobType && ROLES[flags.jobType],
      flags.local ? hostname() : flags.hostname,
      flags.limit,
    ),
  );
  if (alive === 0) throw new Error("No alive jobs found.");
  if (alive > 1 && !flags.allowMultiple) throw new Error(`Found ${alive} alive jobs. Expected only one.`);
  say(alive === 1 ? "Found one alive job." : `Found ${alive} alive jobs.`);
}

export function registerJobs(program: Command): void {
  program
    .command("jobs")
    .description("Check schedulers and workers, as Airflow's probes do")
    .command("check")
    .description("Exit with 1 unless a matching process has a fresh heartbeat")
    .addOption(new Option("--job-type <type>", "only processes of this kind").choices(Object.keys(ROLES)))
    .option("--hostname <name>", "only those on this host")
    .option("--local", "only those on the host where this runs")
    .option("--limit <count>", "how many to look for; 0 is all", integerFrom(0), 1)
    .option("--allow-multiple", "succeed also when several are alive")
    .action(check);
}
