import type { Command } from "commander";
import { withSession } from "./database/session.ts";
import { exportJsonFile } from "./input/json-file.ts";
import { integerFrom, period } from "./input/values.ts";
import { UsageError } from "./terminal/failure.ts";
import { type OutputOptions, outputOption, printRows, type Row, withFilled } from "./terminal/output.ts";
import { count, remark, say } from "./terminal/streams.ts";

/** In Airflow's words, where -1 is no limit. */
const POOLS = `select name as pool, coalesce(slots, -1) as slots, running_slots, queued_slots, open_slots, description,
  rate_starts, rate_period from millrace.pools`;

interface Pool {
  pool: string;
  slots: number;
  description: string | null;
  rate_starts: number | null;
  rate_period: string | null;
}

async function exportPools(file: string): Promise<void> {
  const pools = await withSession((session) => session.rows<Pool>(`${POOLS} order by name collate "C"`));
  const entries = pools.map(({ pool, slots, description, rate_starts, rate_period }) => [
    pool,
    {
      description,
      include_deferred: false,
      slots,
      ...(rate_starts !== null && { rate_period, rate_starts }),
    },
  ]);
  await exportJsonFile(file, Object.fromEntries(entries), count(pools.length, "pool"));
}

async function set(
  name: string,
  slots: number,
  description: string | undefined,
  flags: { includeDeferred?: boolean },
): Promise<void> {
  await withSession((session) => session.call("set_pool", { name, slots, description }));
  say(`Pool ${name} set`);
  if (flags.includeDeferred) remark("--include-deferred has no effect: a deferred task holds no slot.");
}

async function setRate(
  name: string,
  starts: number | undefined,
  per: string | undefined,
  { remove }: { remove?: boolean },
): Promise<void> {
  if (remove ? starts !== undefined : per === undefined)
    throw new UsageError("Give either a number of starts and a period, such as `100 minute`, or --remove.");
  await withSession((session) =>
    session.call("set_pool_rate", { name, starts: starts ?? null, per: per ?? null }),
  );
  say(remove ? `Pool ${name} has no rate` : `Pool ${name} allows ${count(starts ?? 0, "start")} in ${per}`);
}

function printPools(pools: Row[], options: OutputOptions): Promise<void> {
  const brief = ["pool", "slots", "running_slots", "queued_slots", "open_slots", "description"];
  return printRows(pools, options, withFilled(pools, brief, ["rate_starts", "rate_period"]));
}

export function registerPools(program: Command): void {
  const pools = program.command("pools").description("Manage pools, which limit how many tasks run at once");

  pools
    .command("list")
    .description("List the pools and their use")
    .addOption(outputOption())
    .action((options: OutputOptions) =>
      withSession(async (session) => printPools(await session.rows(`${POOLS} order by name`), options)),
    );

  pools
    .command("get <pool>")
    .description("Show one pool")
    .addOption(outputOption())
    .action((name: string, options: OutputOptions) =>
      withSession(async (session) =>
        printPools(
          [await session.one(`There is no pool '${name}'.`, `${POOLS} where name = $1`, name)],
          options,
        ),
      ),
    );

  pools
    .command("set <pool>")
    .description("Create a pool or change its size")
    .argument("<slots>", "its size; -1 is no limit", integerFrom(-1))
    .argument("[description]")
    .option("--include-deferred", "has no effect: a deferred task holds no slot")
    .addOption(outputOption().hideHelp())
    .action(set);

  pools
    .command("set-rate <pool>")
    .description("Limit how many of a pool's tasks start in any period")
    .argument("[starts]", "how many", integerFrom(1))
    .argument("[period]", "such as minute, 30s or '2 hours'", period)
    .option("--remove", "lift the limit")
    .action(setRate);

  pools
    .command("delete <pool>")
    .description("Delete a pool")
    .addOption(outputOption().hideHelp())
    .action(async (name: string) => {
      await withSession((session) => session.call("delete_pool", { name }));
      say(`Pool ${name} deleted`);
    });

  pools
    .command("import <file>")
    .description("Set the pools of a JSON file in Airflow's format, all or none")
    .action(async (file: string) => {
      const { importPools } = await import("./input/pools-file.ts");
      say(`Imported ${count((await withSession((session) => importPools(session, file))).length, "pool")}`);
    });

  pools
    .command("export <file>")
    .description("Write all pools to a JSON file, or with - to stdout")
    .action(exportPools);
}
