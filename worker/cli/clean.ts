import type { Command } from "commander";
import { readDate } from "./database/lookups.ts";
import { withSession } from "./database/session.ts";
import { integerFrom, nameList } from "./input/values.ts";
import { confirm, yesOption, type YesOptions } from "./terminal/confirm.ts";
import { UsageError } from "./terminal/failure.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { remark } from "./terminal/streams.ts";

/** The kinds of history, by Airflow's names for their tables. */
const KINDS: Record<string, string> = {
  dag_run: "runs",
  asset_event: "asset_events",
  dag_version: "versions",
  job: "processes",
  log: "audit_log",
};
const PARTS_OF_RUNS =
  "task_instance task_instance_history task_reschedule xcom sla_miss callback_request deadline trigger".split(
    " ",
  );
/** Airflow's tables of which Millrace has no old rows. */
const NEVER_OLD = "_xcom_archive celery_taskmeta celery_tasksetmeta dag import_error".split(" ");

interface CleanFlags extends YesOptions, OutputOptions {
  cleanBeforeTimestamp: string;
  dagIds?: string[];
  tables?: string[];
  batchSize?: number;
  dryRun?: boolean;
}

function kindsOf(tables: string[]): string[] {
  return tables.flatMap((table) => {
    const kind = Object.entries(KINDS).find((names) => names.includes(table))?.[1];
    if (kind) return [kind];
    if (PARTS_OF_RUNS.includes(table)) {
      if (tables.includes("dag_run") || tables.includes("runs")) return [];
      throw new UsageError(`${table} is deleted only with its run. Add dag_run to --tables.`);
    }
    if (!NEVER_OLD.includes(table))
      throw new UsageError(`There is no table '${table}'. There are: ${Object.keys(KINDS).join(", ")}.`);
    remark(`There is nothing to clean for ${table}.`);
    return [];
  });
}

async function clean(flags: CleanFlags): Promise<void> {
  const kinds = flags.tables && kindsOf(flags.tables);
  await withSession(async (session) => {
    const before = (await readDate(session, flags.cleanBeforeTimestamp)) ?? null;
    const request = { before, dag_ids: flags.dagIds, kinds, batch_size: flags.batchSize };

    if (flags.dryRun || !flags.yes) {
      const counts = await session.call("clean_history", { ...request, dry_run: true });
      const plan = counts.map(({ kind, total }) => ({ kind, to_delete: total }));
      if (flags.dryRun) return printRows(plan, flags);
      await confirm(flags, `Delete this history from before ${String(before)}? No archive is kept.`, plan);
    }

    // Each call commits, so stopping halfway loses nothing that was done.
    const deleted = new Map<string | null, number>();
    for (let hasMore = true; hasMore;) {
      const batch = await session.call("clean_history", request);
      for (const { kind, total } of batch) deleted.set(kind, (deleted.get(kind) ?? 0) + Number(total));
      hasMore = batch.some((row) => row.has_more);
    }
    await printRows(
      [...deleted].map(([kind, total]) => ({ kind, deleted: total })),
      flags,
    );
  });
}

export function registerClean(db: Command): void {
  db.command("clean")
    .description("Delete old runs with their tasks, logs and XComs, and other old history")
    .requiredOption(
      "--clean-before-timestamp <date>",
      "delete what ended before this; UTC unless it has an offset",
    )
    .option("--dag-ids <ids>", "only these DAGs' history, such as a,b", nameList)
    .option(
      "-t, --tables <names>",
      `only these of ${Object.keys(KINDS).join(", ")} (default: all but log, the audit log)`,
      nameList,
    )
    .option(
      "--batch-size <count>",
      "about how many task instances or other records go in one transaction",
      integerFrom(1),
    )
    .option("--dry-run", "only count what would be deleted")
    .option("--skip-archive", "has no effect: no archive is kept")
    .addOption(yesOption())
    .addOption(outputOption())
    .action(clean);
}
