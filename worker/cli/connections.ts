import { type Command, Option } from "commander";
import { parseIfJson } from "../../db/client/exact-json.ts";
import {
  type ConnectionFields,
  connectionUri,
  readConnection,
  toChange,
} from "../../db/client/secrets/connection-formats.ts";
import { MASK, saveConnection } from "../../db/client/secrets/index.ts";
import { withSession } from "./database/session.ts";
import { oneOf } from "./input/values.ts";
import type { ExportFlags } from "./secrets/connections-file.ts";
import { maskedConnections, type NamedConnection, readConnections, save } from "./secrets/store.ts";
import { explain, UsageError } from "./terminal/failure.ts";
import { type OutputOptions, outputOption, printRows, type Row } from "./terminal/output.ts";
import { say } from "./terminal/streams.ts";

const PARTS = ["Type", "Host", "Login", "Password", "Schema", "Port"] as const;
const BRIEF = ["conn_id", "conn_type", "host", "port", "schema", "login", "description"];

type AddFlags = Partial<
  Record<`conn${(typeof PARTS)[number] | "Uri" | "Json" | "Extra" | "Description"}`, string>
> & {
  overwrite?: boolean;
};

const files = (): Promise<typeof import("./secrets/connections-file.ts")> =>
  import("./secrets/connections-file.ts");

/** With Airflow's columns. */
function toRow(connection: NamedConnection): Row {
  const { extra, ...fields } = connection;
  const uri = connectionUri(connection).replaceAll("%2A%2A%2A", MASK);
  return { ...fields, extra_dejson: parseIfJson(extra ?? "{}"), get_uri: uri };
}

function fromFlags(flags: AddFlags): ConnectionFields {
  const whole = flags.connUri ?? flags.connJson;
  const given =
    whole === undefined
      ? {
          conn_type: flags.connType,
          host: flags.connHost,
          login: flags.connLogin,
          password: flags.connPassword,
          schema: flags.connSchema,
          port: flags.connPort,
        }
      : readConnection(whole);
  return readConnection({
    ...given,
    ...(flags.connDescription !== undefined && { description: flags.connDescription }),
    ...(flags.connExtra !== undefined && { extra: flags.connExtra }),
  });
}

async function add(connId: string, flags: AddFlags): Promise<void> {
  if ((flags.connUri ?? flags.connJson ?? flags.connType) === undefined) {
    throw new UsageError("Give --conn-uri, --conn-json or --conn-type.");
  }
  let fields: ConnectionFields;
  try {
    fields = fromFlags(flags);
  } catch (cause) {
    throw new Error(`The connection '${connId}' was not added: ${explain(cause)}.`, { cause });
  }
  const change = { ...toChange(connId, fields), mustExist: flags.overwrite ? undefined : false };
  await withSession((session) => session.transaction(() => save(session, saveConnection, change)));
  say(`Connection ${connId} added`);
}

async function get(connId: string, flags: OutputOptions & { showSecrets?: boolean }): Promise<void> {
  const found = await withSession((session) =>
    (flags.showSecrets ? readConnections : maskedConnections)(session, connId),
  );
  if (found.length === 0) throw new Error(`There is no connection '${connId}'.`);
  await printRows(found.map(toRow), flags);
}

export function registerConnections(program: Command): void {
  const connections = program.command("connections").description("Manage connections to other systems");
  const colorOption = (): Option => new Option("--color <when>").hideHelp();
  const partFlags = PARTS.map((part) => `conn${part}`);

  connections
    .command("list")
    .description("List the connections, with their secrets masked")
    .option("--conn-id <id>", "only this one")
    .addOption(outputOption())
    .action(async (flags: OutputOptions & { connId?: string }) => {
      const found = await withSession((session) => maskedConnections(session, flags.connId));
      await printRows(found.map(toRow), flags, BRIEF);
    });

  connections
    .command("get <conn_id>")
    .description("Show one connection, with its secrets masked")
    .option("--show-secrets", "show them, which needs the key and the owner's login")
    .addOption(outputOption())
    .addOption(colorOption())
    .action(get);

  const adding = connections
    .command("add <conn_id>")
    .description("Add a connection, from a URI, from JSON or from its parts")
    .addOption(
      new Option("--conn-uri <uri>", "type://login:password@host:port/schema?key=value").conflicts(partFlags),
    )
    .addOption(
      new Option("--conn-json <json>", "an object with conn_type, host and so on").conflicts([
        ...partFlags,
        "connUri",
        "connExtra",
      ]),
    );
  for (const part of PARTS.map((name) => name.toLowerCase()))
    adding.option(`--conn-${part} <${part}>`, `its ${part}`);
  adding
    .option("--conn-extra <json>", "more settings, as a JSON object")
    .option("--conn-description <text>", "what it is for")
    .option("--overwrite", "replace one that exists")
    .action(add);

  connections
    .command("test <conn_id>")
    .description("Try a SQL, HTTP or SSH connection from this machine, as a task would")
    .action(async (connId: string) => (await import("./trials.ts")).testConnection(connId));

  connections
    .command("delete <conn_id>")
    .description("Delete a connection")
    .addOption(colorOption())
    .action(async (connId: string) => {
      await withSession((session) => session.call("delete_connection", { conn_id: connId }));
      say(`Connection ${connId} deleted`);
    });

  connections
    .command("import <file>")
    .description("Add the connections of a .json, .yaml or .env file, all or none")
    .option("--overwrite", "replace those that exist, and don't skip them")
    .action(async (file: string, flags: { overwrite?: boolean }) =>
      (await files()).importConnections(file, flags),
    );

  const format = oneOf("json", "yaml", "env");
  connections
    .command("export <file>")
    .description("Write all connections, with their secrets, to a file, or with - to stdout")
    .option("--file-format <format>", "json, yaml or env; by default the file's ending", format)
    .addOption(new Option("--format <format>").argParser(format).conflicts("fileFormat").hideHelp())
    .option("--serialization-format <format>", "for env: uri (the default) or json", oneOf("uri", "json"))
    .action(async (file: string, flags: ExportFlags) => (await files()).exportConnections(file, flags));
}
