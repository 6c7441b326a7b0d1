import { program } from "commander";
import { adviceForAirflowCommand } from "./airflow-only.ts";
import { addCommands } from "./commands.ts";
import { EXIT_USAGE, reportFailure, UsageError } from "./terminal/failure.ts";
import { watchOutput } from "./terminal/streams.ts";

let isVerbose = false;
watchOutput();
program
  .name("millrace")
  .description("Schedule and run workflows on PostgreSQL")
  .enablePositionalOptions()
  .showHelpAfterError("Add --help to see the usage.")
  .exitOverride(({ exitCode, code }) =>
    process.exit(exitCode && code !== "commander.error" ? EXIT_USAGE : exitCode),
  )
  .hook("preAction", (_program, command) => {
    isVerbose = command.getOptionValue("verbose") === true;
  });

await addCommands(program, process.argv[2]);
const advice = adviceForAirflowCommand(process.argv.slice(2));
if (advice) reportFailure(new UsageError(advice), false);
else await program.parseAsync().catch((error: unknown) => reportFailure(error, isVerbose));
