import { isJsonObject } from "../../../db/client/exact-json.ts";
import { connectionUri, readConnection, toChange } from "../../../db/client/secrets/connection-formats.ts";
import { type FileFormat, formatOf } from "../../../db/client/secrets/entries.ts";
import { saveConnection } from "../../../db/client/secrets/index.ts";
import { withSession } from "../database/session.ts";
import { UsageError } from "../terminal/failure.ts";
import { count, remark, say } from "../terminal/streams.ts";
import { toYaml } from "../terminal/yaml.ts";
import { importEntries } from "./entries-file.ts";
import { type NamedConnection, readConnections, save, writeExport } from "./store.ts";

export interface ExportFlags {
  format?: FileFormat;
  fileFormat?: FileFormat;
  serializationFormat?: "json" | "uri";
}

function toEnv(connections: NamedConnection[], asJson: boolean): string {
  if (!asJson && connections.some(({ description }) => description !== null)) {
    remark("A URI has no room for a description. To keep those, add --serialization-format json.");
  }
  return connections
    .map(({ conn_id, ...fields }) => `${conn_id}=${asJson ? JSON.stringify(fields) : connectionUri(fields)}`)
    .join("\n");
}

export async function exportConnections(file: string, flags: ExportFlags): Promise<void> {
  const format =
    flags.fileFormat ?? flags.format ?? (["-", "/dev/stdout"].includes(file) ? "json" : formatOf(file));
  if (!format)
    throw new UsageError("The file's name must end in .json, .yaml or .env, unless you give --file-format.");
  if (flags.serializationFormat && format !== "env")
    throw new UsageError("--serialization-format is only for env files.");

  const connections = await withSession((session) => readConnections(session));
  const byId = Object.fromEntries(connections.map(({ conn_id, ...fields }) => [conn_id, fields]));
  const write = {
    json: () => JSON.stringify(byId, null, 2),
    yaml: () => toYaml(byId),
    env: () => toEnv(connections, flags.serializationFormat === "json"),
  };
  await writeExport(file, write[format](), count(connections.length, "connection"));
}

export async function importConnections(file: string, { overwrite }: { overwrite?: boolean }): Promise<void> {
  const skipped: string[] = [];
  const imported = await withSession(async (session) => {
    const kept = new Set(overwrite ? [] : await session.column("select conn_id from millrace.connections"));
    return importEntries(session, file, async (connId, entry) => {
      if (isJsonObject(entry) && (entry.conn_id ?? connId) !== connId)
        throw new Error("its conn_id is not its name");
      // No URI holds a space before a #, so that is a comment.
      const fields = readConnection(
        typeof entry === "string" ? entry.replace(/^([^\s{]+)\s+#.*/s, "$1") : entry,
      );
      if (kept.has(connId)) skipped.push(connId);
      else
        await save(session, saveConnection, {
          ...toChange(connId, fields),
          mustExist: overwrite ? undefined : false,
        });
      return !kept.has(connId);
    });
  });
  say(`Imported ${count(imported, "connection")}`);
  if (skipped.length > 0)
    remark(`Skipped, since they exist and --overwrite was not given: ${skipped.join(", ")}`);
}
