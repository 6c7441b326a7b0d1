import type { Command } from "commander";
import { schedulerPart } from "./services/parts.ts";
import { serve, serviceCommand, type ServiceFlags } from "./services/serve.ts";

export function registerScheduler(program: Command): void {
  serviceCommand(program, "scheduler")
    .description("Load DAG files, and run schedules, timers and callbacks")
    .action((flags: ServiceFlags) => serve({ name: "scheduler", parts: [schedulerPart] }, flags));
}
