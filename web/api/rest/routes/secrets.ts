import { z } from "@hono/zod-openapi";
import { call } from "../../../../db/client/call.ts";
import type { Db } from "../../../../db/client/connect.ts";
import {
  type CallFunction,
  MASK,
  saveConnection,
  saveVariable,
} from "../../../../db/client/secrets/index.ts";
import { bool, columns, int, maybe, orNull, string } from "../layer/fields.ts";
import { flag, integer, jsonText, optional, text } from "../layer/inputs.ts";
import { resource } from "../layer/resource.ts";
import { storeRoutes } from "../layer/store.ts";

const callOn =
  (db: Db): CallFunction =>
  (name, args) =>
    call(db, name, args);

const variable = z.strictObject({
  key: text,
  value: z
    .union([text, jsonText.refine((value) => !value.startsWith('"'))])
    .describe("Text, or other JSON to keep as text."),
  description: text.nullish(),
  is_encrypted: optional(flag).describe("True makes it a secret, whatever its name."),
});

export const variableRoutes = storeRoutes({
  of: resource({
    noun: "variable",
    plural: "variables",
    from: "millrace.variables",
    fields: {
      key: string("x.key"),
      value: string(`coalesce(x.value, '${MASK}')`),
      description: orNull(string("x.description")),
      is_encrypted: bool("x.is_secret"),
    },
    order: "x.key",
  }),
  parameter: "variable_key",
  nameField: "key",
  nameColumn: "x.key",
  entity: variable,
  patch: variable.partial(),
  save: ({ db, context }, key, { value, description, is_encrypted }, mustExist) =>
    saveVariable(callOn(db), context.keyring, { key, value, description, isSecret: is_encrypted, mustExist }),
  remove: (db, key) => call(db, "delete_variable", { key }),
});

const connection = z.strictObject({
  connection_id: text,
  conn_type: text,
  description: text.nullish(),
  host: text.nullish(),
  login: text.nullish(),
  schema: text.nullish(),
  port: integer.nullish(),
  password: text.nullish(),
  extra: text.nullish().describe("The text of a JSON object."),
});

export const connectionRoutes = storeRoutes({
  of: resource({
    noun: "connection",
    plural: "connections",
    from: "(select *, conn_id as connection_id from millrace.connections)",
    fields: {
      ...columns(string, "connection_id", "conn_type"),
      ...columns(maybe(string), "description", "host", "login", "schema", "extra"),
      port: orNull(int("x.port")),
      password: orNull(string(`case when x.has_password then '${MASK}' end`)),
    },
    order: "x.conn_id",
    orderings: { conn_id: "x.conn_id" },
  }),
  parameter: "connection_id",
  nameField: "connection_id",
  nameColumn: "x.conn_id",
  entity: connection,
  patch: connection.partial(),
  save: ({ db, context }, connId, { connection_id, conn_type, ...fields }, mustExist) =>
    saveConnection(callOn(db), context.keyring, { connId, connType: conn_type, ...fields, mustExist }),
  remove: (db, conn_id) => call(db, "delete_connection", { conn_id }),
});
