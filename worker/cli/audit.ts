import type { Command } from "commander";
import { withSession } from "./database/session.ts";
import { integerFrom } from "./input/values.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";

const ENTRIES = `select * from millrace.audit_log
  where ($1::text is null or lower(username) = lower($1)) and ($2::text is null or dag_id = $2)
    and ($3::text is null or action = $3) and ($4::timestamptz is null or logged_at >= $4)
  order by audit_id desc limit $5`;
const BRIEF = ["logged_at", "username", "door", "action", "dag_id", "run_id", "subject", "details"];

interface ListFlags extends OutputOptions {
  username?: string;
  dagId?: string;
  action?: string;
  since?: string;
  limit: number;
}

export function registerAudit(program: Command): void {
  program
    .command("audit")
    .description("Show who changed what, and by which door")
    .command("list")
    .description("List the audit log, newest first")
    .option("-u, --username <name>", "only what this user did")
    .option("-d, --dag-id <id>", "only about this DAG")
    .option("-a, --action <name>", "only this action, such as trigger_dag or log_in_failed")
    .option("--since <time>", "only from this time on; UTC unless it has an offset")
    .option("--limit <count>", "how many entries at most", integerFrom(1), 100)
    .addOption(outputOption())
    .action(({ username, dagId, action, since, limit, ...options }: ListFlags) =>
      withSession(async (session) =>
        printRows(await session.rows(ENTRIES, username, dagId, action, since, limit), options, BRIEF),
      ),
    );
}
