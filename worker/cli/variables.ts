import type { Command } from "commander";
import { withSession } from "./database/session.ts";
import { parseExactly } from "./input/json.ts";
import { explain } from "./terminal/failure.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { printText, say } from "./terminal/streams.ts";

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
  const [value] = await withSession((session) =>
    session.column("select value from millrace.variables where key = $1", key),
  );
  if (value !== undefined) return printText(options.json ? fromJson(key, value) : value);
  if (options.default === undefined) throw new Error(`There is no variable '${key}'.`);
  await printText(options.default);
}

async function set(
  key: string,
  text: string,
  { json, description }: { json?: boolean; description?: string },
): Promise<void> {
  const value = json ? JSON.stringify(text) : text;
  await withSession((session) => session.call("set_variable", { key, value, description }));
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
          await session.rows("select key, description from millrace.variables order by key"),
          options,
        ),
      ),
    );

  variables
    .command("get <key>")
    .description("Print a variable's value")
    .option("-j, --json", "read the value as JSON")
    .option("-d, --default <value>", "what to print if there is no such variable")
    .action(get);

  variables
    .command("set <key> <value>")
    .description("Create or change a variable")
    .option("--description <text>", "what it is for")
    .option("-j, --json", "store the value as a JSON string, in quotes")
    .action(set);

  variables
    .command("delete <key>")
    .description("Delete a variable")
    .action(async (key: string) => {
      await withSession((session) => session.call("delete_variable", { key }));
      say(`Variable ${key} deleted`);
    });
}
