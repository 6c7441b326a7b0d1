import { type Command, Option } from "commander";
import { integerFrom, nameList } from "./input/values.ts";
import { type WorkerFlags, workerPart } from "./services/parts.ts";
import { serve, serviceCommand, type ServiceFlags } from "./services/serve.ts";

export function slotsOption(): Option {
  return new Option("--slots <count>", "how many tasks may run at once (default: 16)").argParser(
    integerFrom(1),
  );
}

export function registerWorker(program: Command): void {
  serviceCommand(program, "worker")
    .description("Run tasks")
    .addOption(slotsOption())
    .option("-q, --queues <names>", "take only these queues' tasks, such as a,b (default: all)", nameList)
    .action((flags: ServiceFlags & WorkerFlags) =>
      serve({ name: "worker", parts: [workerPart(flags)] }, flags),
    );
}
