import type { Command } from "commander";
import { withSession } from "./database/session.ts";
import { EXIT_FAILURE } from "./terminal/failure.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { say } from "./terminal/streams.ts";

function health(options: OutputOptions): Promise<void> {
  return withSession(async (session) => {
    // Without the permission both views are empty, which must not pass for good health.
    await session.one("You lack the permission read_system.", "select from millrace.storage limit 1");
    const problems = await session.rows("select * from millrace.health");
    if (problems.length > 0) process.exitCode = EXIT_FAILURE;
    else if (options.output === "table") return say("All is well.");
    await printRows(problems, options, ["problem", "subject", "detail", "remedy"]);
  });
}

export function registerHealth(program: Command): void {
  program
    .command("health")
    .description("List what is wrong now, and exit with 1 if anything is")
    .addOption(outputOption())
    .action(health);
}
