import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { withSession } from "./database/session.ts";
import { integerFrom } from "./input/values.ts";
import { type OutputOptions, outputOption, printRows, withFilled } from "./terminal/output.ts";
import { say } from "./terminal/streams.ts";

const POLL_MS = 250;
const BRIEF = "worker_id role state hostname pid slots running_tasks last_heartbeat";

function list(options: OutputOptions & { all?: boolean }): Promise<void> {
  return withSession(async (session) => {
    const rows = await session.rows(
      "select * from millrace.workers where state = 'alive' or $1 order by worker_id",
      options.all ?? false,
    );
    await printRows(rows, options, withFilled(rows, BRIEF.split(" "), ["queues", "drain_requested_at"]));
  });
}

function drain(workerId: number, { wait }: { wait?: boolean }): Promise<void> {
  return withSession(async (session) => {
    await session.call("drain_worker", { worker_id: workerId });
    say(`Worker ${workerId} claims no more, and ends once its tasks have`);
    while (wait) {
      const { state } = await session.one<{ state: string }>(
        "Waiting for a worker needs the permission read_system.",
        "select state from millrace.workers where worker_id = $1",
        workerId,
      );
      if (state === "stopped") return say(`Worker ${workerId} has ended`);
      if (state === "lost") throw new Error(`Worker ${workerId} was lost before it had finished its tasks.`);
      await sleep(POLL_MS);
    }
  });
}

export function registerWorkers(program: Command): void {
  const workers = program.command("workers").description("List and drain workers");

  workers
    .command("list")
    .description("List the workers and schedulers that are alive")
    .option("--all", "also those that have ended")
    .addOption(outputOption())
    .action(list);

  workers
    .command("drain")
    .description("Have a worker claim no more tasks, finish those that it runs, and exit")
    .argument("<worker_id>", "from `millrace workers list`", integerFrom(1))
    .option("--wait", "return once it has ended")
    .action(drain);
}
