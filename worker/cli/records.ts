// The listings that are just a view, narrowed to one DAG and perhaps one run.
import type { Command } from "commander";
import { findDag, findRun } from "./database/lookups.ts";
import { withSession } from "./database/session.ts";
import { runArgument } from "./input/arguments.ts";
import { integerFrom } from "./input/values.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { printText } from "./terminal/streams.ts";

interface Listing {
  description: string;
  view: string;
  order: string;
  isPerRun?: boolean;
  /** What a table shows; JSON and YAML have every column. */
  brief?: string[];
}

const LISTINGS: Record<"dags" | "tasks", Record<string, Listing>> = {
  dags: {
    "list-versions": {
      description: "List the versions that a DAG's code has had",
      view: "dag_versions",
      order: "dag_version",
      brief: ["dag_version", "is_current", "created_at", "filename", "schedule"],
    },
    "list-missed": {
      description: "List the intervals that were passed over",
      view: "missed_intervals",
      order: "logical_date",
    },
    "list-asset-events": {
      description: "List the asset events that reached a DAG, with the runs that they started",
      view: "asset_triggers",
      order: "event_id",
    },
    "list-sla-misses": {
      description: "List the tasks that missed their sla",
      view: "sla_misses",
      order: "deadline",
    },
    "list-callbacks": {
      description: "List a run's callbacks",
      view: "callbacks",
      order: "callback_id",
      isPerRun: true,
      brief: ["callback_id", "task_id", "map_index", "event", "state", "tries", "error"],
    },
  },
  tasks: {
    "list-tries": {
      description: "List every try in a run",
      view: "task_tries",
      order: "task_id, map_index, try_number",
      isPerRun: true,
      brief: ["task_id", "map_index", "try_number", "state", "start_date", "duration", "error"],
    },
  },
};

export function addListings(group: Command, kind: keyof typeof LISTINGS): void {
  for (const [name, { description, view, order, isPerRun, brief }] of Object.entries(LISTINGS[kind])) {
    const command = group.command(`${name} <dag_id>`).description(description).addOption(outputOption());
    if (isPerRun) command.addArgument(runArgument());
    command.action(() =>
      withSession(async (session) => {
        const [dagId, idOrDate] = command.processedArgs as [string, string?];
        await findDag(session, dagId);
        const runIds = idOrDate === undefined ? [] : [await findRun(session, dagId, idOrDate)];
        const query = `select * from millrace.${view} where dag_id = $1 ${isPerRun ? "and run_id = $2" : ""} order by ${order}`;
        await printRows(await session.rows(query, dagId, ...runIds), command.opts<OutputOptions>(), brief);
      }),
    );
  }
}

export function addSource(dags: Command): void {
  dags
    .command("source <dag_id>")
    .description("Print a DAG's file as it is stored")
    .option("--dag-version <number>", "an earlier version", integerFrom(1))
    .action((dagId: string, { dagVersion }: { dagVersion?: number }) =>
      withSession(async (session) => {
        await findDag(session, dagId);
        const { source } = await session.one<{ source: string }>(
          "There is no such version, or its file also defines a DAG that you can't see. See `millrace dags list-versions`.",
          `select source from millrace.dag_sources
           where dag_id = $1 and kind = 'dag' and coalesce(dag_version = $2, is_current)`,
          dagId,
          dagVersion,
        );
        await printText(source.trimEnd());
      }),
    );
}
