import { withinAFifth } from "../results/row.ts";
import { grouped } from "../results/table.ts";
import { aTenth, atBothSizes } from "../rig/growth.ts";
import { assertCount } from "../rig/timing.ts";
import type { Bench } from "../scenario.ts";
import { hourly, hoursFor } from "../workloads/hourly.ts";
import { installWith } from "../workloads/millrace.ts";

async function runsASecond(bench: Bench, runs: number): Promise<number> {
  const site = await installWith(bench, "backfill", [hourly]);
  await site.client.query("select millrace.backfill($1, $2::text, $3::text)", [
    hourly.dagId,
    ...hoursFor(runs),
  ]);
  await site.untilCount(1, "millrace.backfills where ended_at is not null", [], 500);
  assertCount(
    "tasks that ran once",
    await site.count("millrace.task_instances where state = 'success' and try_number = 1"),
    runs * hourly.tasks,
  );
  return (
    runs / (await site.number("select date_part('epoch', ended_at - created_at) from millrace.backfills"))
  );
}

/** With the default of ten runs at a time. */
export async function backfill(bench: Bench): Promise<void> {
  const runs = bench.sized(1000) * 10;
  const { full, tenth } = await atBothSizes(bench, runs, runsASecond);
  const work = `Backfill of ${grouped(runs)} runs of ${hourly.tasks} tasks`;
  bench.record({ work, unit: "runs/s", samples: [full], against: aTenth([tenth]), target: withinAFifth });
}
