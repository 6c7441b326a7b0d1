import type { Command } from "commander";
import { describeSettings } from "../../db/client/settings.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { printText } from "./terminal/streams.ts";

/** Airflow's options that are settings here under another name. */
const FROM_AIRFLOW: Record<string, string> = {
  DAGS_FOLDER: "DAGS",
  SQL_ALCHEMY_CONN: "DATABASE_URL",
  DAGS_ARE_PAUSED_AT_CREATION: "PAUSE_NEW_DAGS",
  DAGBAG_IMPORT_TIMEOUT: "LOAD_TIMEOUT_SECONDS",
  LOGGING_LEVEL: "LOG_LEVEL",
  FERNET_KEY: "SECRET_KEY",
};

function valueOf(typedName: string): string {
  const name = typedName
    .toUpperCase()
    .replaceAll("-", "_")
    .replace(/^MILLRACE_/, "");
  const setting = describeSettings().find((known) => known.name === `MILLRACE_${FROM_AIRFLOW[name] ?? name}`);
  if (!setting) throw new Error(`There is no setting '${typedName}'. See \`millrace config list\`.`);
  return setting.value;
}

export function registerConfig(program: Command): void {
  const config = program.command("config").description("Show the settings in force");

  config
    .command("list")
    .description("List each setting with its value and source, passwords masked")
    .addOption(outputOption())
    .action((options: OutputOptions) =>
      printRows(
        describeSettings().map((setting) => ({ ...setting })),
        options,
      ),
    );

  config
    .command("get-value")
    .description("Print one setting, passwords masked")
    .argument("<name>", "such as MILLRACE_DAGS or dags; or a section of Airflow's")
    .argument("[option]", "after a section, Airflow's name for it, such as dags_folder")
    .action((name: string, option: string | undefined) => printText(valueOf(option ?? name)));
}
