import type { Command } from "commander";
import { saveVariable } from "../../db/client/secrets/index.ts";
import { loadSettings } from "../../db/client/settings.ts";
import { fromEnvironment } from "../secrets/environment.ts";
import { withSession } from "./database/session.ts";
import { parseExactly } from "./input/json.ts";
import { readStdin } from "./input/stdin.ts";
import { oneOf } from "./input/values.ts";
import { readVariables, save } from "./secrets/store.ts";
import { explain, UsageError } from "./terminal/failure.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { printText, say } from "./terminal/streams.ts";

interface SetFlags {
  json?: boolean;
  description?: string;
  secret?: boolean;
  stdin?: boolean;
}

const files = (): Promise<typeof import("./secrets/variables-file.ts")> =>
  import("./secrets/variables-file.ts");

/** Text comes without its quotes, so that this undoes `set --json`. */
function fromJson(key: string, text: string): string {
  try {
    const value = parseExactly(text);
    return typeof value === "string" ? value : JSON.stringify(value);
  } catch (cause) {
    throw new Error(`The variable '${key}' is not JSON: ${explain(cause)}`, { cause });
  }
}

async function get(key: string, options: { json?: boolean; default?: string }): Promise<void> {
  loadSettings();
  const value =
    fromEnvironment(process.env, "VAR", key)?.text ??
    (await withSession((session) => readVariables(session, key)))[0]?.value;
  if (value !== undefined) return printText(options.json ? fromJson(key, value) : value);
  if (options.default === undefined) throw new Error(`There is no variable '${key}'.`);
  await printText(options.default);
}

async function set(key: string, given: string | undefined, flags: SetFlags): Promise<void> {
  if ((given === undefined) === !flags.stdin) throw new UsageError("Give either a value or --stdin.");
  const text = given ?? (await readStdin());
  const value = flags.json ? JSON.stringify(text) : text;
  const change = { key, value, description: flags.description, isSecret: flags.secret };
  await withSession((session) => session.transaction(() => save(session, saveVariable, change)));
  say(`Variable ${key} set`);
}

export function registerVariables(program: Command): void {
  const variables = program
    .command("variables")
    .description("Manage variables, which tasks and templates read");

  variables
    .command("list")
    .description("List the variables' keys")
    .addOption(outputOption())
    .action((options: OutputOptions) =>
      withSession(async (session) =>
        printRows(
          await session.rows("select key, is_secret, description from millrace.variables order by key"),
          options,
        ),
      ),
    );

  variables
    .command("get <key>")
    .description("Print a variable's value; a secret's needs the key and the owner's login")
    .option("-j, --json", "read the value as JSON")
    .option("-d, --default <value>", "what to print if there is no such variable")
    .action(get);

  variables
    .command("set <key> [value]")
    .description("Create or change a variable")
    .option("--description <text>", "what it is for")
    .option("-j, --json", "store the value as a JSON string, in quotes")
    .option("--secret", "encrypt and mask it, whatever its name")
    .option("--stdin", "read the value from stdin, which keeps it out of the shell's history")
    .action(set);

  variables
    .command("delete <key>")
    .description("Delete a variable")
    .action(async (key: string) => {
      await withSession((session) => session.call("delete_variable", { key }));
      say(`Variable ${key} deleted`);
    });

  variables
    .command("import <file>")
    .description("Set the variables of a .json, .yaml or .env file, all or none")
    .option(
      "-a, --action-on-existing-key <action>",
      "overwrite, fail or skip",
      oneOf("overwrite", "fail", "skip"),
      "overwrite",
    )
    .action(async (file: string, flags: { actionOnExistingKey: string }) =>
      (await files()).importVariables(file, flags.actionOnExistingKey),
    );

  variables
    .command("export <file>")
    .description("Write all variables, secrets too, to a JSON file, or with - to stdout")
    .action(async (file: string) => (await files()).exportVariables(file));
}
