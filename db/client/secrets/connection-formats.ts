// A connection as Airflow writes it: a URI, or an object. No message here quotes a value.
import { isExactNumber, isJsonObject, parseIfJson } from "../exact-json.ts";
import { SecretsError } from "./error.ts";
import type { ConnectionChange } from "./save.ts";

/** In Airflow's words and order. `extra` is the text of a JSON object. */
export interface ConnectionFields {
  conn_type: string;
  description: string | null;
  login: string | null;
  password: string | null;
  host: string | null;
  port: number | null;
  schema: string | null;
  extra: string | null;
}

const FIELDS = ["conn_type", "description", "login", "password", "host", "port", "schema", "extra"];
const WHOLE_EXTRA = "__extra__";
const SCHEME = String.raw`[a-z][\w+.-]*`;
const URI = new RegExp(
  String.raw`^(?<type>${SCHEME})://(?<protocol>${SCHEME}://)?(?:(?<user>[^/?#]*)@)?` +
    String.raw`(?<host>\[[^\]/?#@]*\]|[^:/?#@]*)(?::(?<port>\d*))?(?:/(?<path>[^?#@]*))?(?:\?(?<query>[^#]*))?$`,
  "i",
);

function refuse(reason: string): never {
  throw new SecretsError("input", reason);
}

/** A stray % stays, as in Python. */
function decode(text: string | undefined): string | null {
  const bytesOf = (escapes: string): string => Buffer.from(escapes.replaceAll("%", ""), "hex").toString();
  return text ? text.replace(/(%[0-9a-f]{2})+/gi, bytesOf) : null;
}

/** Python's quote(text, safe=""). */
export function percentEncode(text: string): string {
  const escape = (sign: string): string => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text.toWellFormed()).replace(/[!'()*]/g, escape);
}

/** A value that reads as JSON, such as `true` or `30`, is JSON. */
function extraOfQuery(query: string): string | null {
  const values = new Map(new URLSearchParams(query));
  const members = [...values].map(
    ([key, text]) =>
      `${JSON.stringify(key)}: ${parseIfJson(text) === undefined ? JSON.stringify(text) : text}`,
  );
  return values.get(WHOLE_EXTRA) ?? (members.length > 0 ? `{${members.join(", ")}}` : null);
}

function fromUri(uri: string): Record<string, unknown> {
  const {
    type = "",
    protocol = "",
    user = "",
    host,
    port,
    path,
    query = "",
  } = URI.exec(uri)?.groups ??
  refuse(
    "its URI must look like type://login:password@host:5432/schema?key=value. " +
      "In a password, write # as %23, / as %2F and ? as %3F",
  );
  const [, login, password] = /^([^:]*):?(.*)$/s.exec(user) ?? [];
  const name = decode(host?.replace(/^\[(.*)\]$/, "$1"));
  return {
    conn_type: type.toLowerCase(),
    login: decode(login),
    password: decode(password),
    // With a slash it is a path or a URL, where case matters.
    host: name && protocol.toLowerCase() + (name.includes("/") ? name : name.toLowerCase()),
    port,
    schema: decode(path),
    extra: extraOfQuery(query),
  };
}

function fromObject(given: Record<string, unknown>): ConnectionFields {
  const unknown = Object.keys(given).find((key) => ![...FIELDS, "conn_id", "extra_dejson"].includes(key));
  if (unknown !== undefined)
    refuse(`it has the unknown field '${unknown}'. There are: uri, ${FIELDS.join(", ")}`);
  if (given.extra != null && given.extra_dejson != null) refuse("it has both extra and extra_dejson");

  function text(field: string): string | null {
    const value = given[field] ?? "";
    if (isExactNumber(value)) return value.rawJSON;
    if (typeof value === "string" || typeof value === "number") return String(value) || null;
    return refuse(`its ${field} must be text. Put it in quotes`);
  }

  const type =
    text("conn_type")?.trim().toLowerCase() ?? refuse("it needs a conn_type, such as postgres or http");
  const port = text("port")?.trim();
  if (port && !(/^\d+$/.test(port) && Number(port) <= 65535))
    refuse("its port must be a number from 1 to 65535");
  const extra = given.extra ?? given.extra_dejson ?? "";
  const extraText = typeof extra === "string" ? extra : JSON.stringify(extra);
  if (extraText && !isJsonObject(parseIfJson(extraText))) refuse("its extra must be a JSON object");
  return {
    conn_type: type === "postgresql" ? "postgres" : type.replaceAll("-", "_"),
    description: text("description"),
    login: text("login"),
    password: text("password"),
    host: text("host"),
    port: Number(port) || null,
    schema: text("schema"),
    extra: extraText || null,
  };
}

/** Takes a URI, an object with Airflow's fields or a `uri`, or that object's JSON. Its errors speak of "it". */
export function readConnection(given: unknown): ConnectionFields {
  if (typeof given === "string") {
    const text = given.trim();
    if (!text.startsWith("{")) return fromObject(fromUri(text));
    return readConnection(parseIfJson(text) ?? refuse("it starts like JSON, but is not valid JSON"));
  }
  if (!isJsonObject(given)) refuse("it must be a URI, or an object with a conn_type");
  const { uri, ...fields } = given;
  if (uri == null) return fromObject(fields);
  if (typeof uri !== "string") refuse("its uri must be text");
  const twice = Object.keys(fields).find(
    (key) => !["conn_id", "description"].includes(key) && fields[key] != null,
  );
  if (twice !== undefined) refuse(`it has both a uri and ${twice}`);
  return fromObject({ ...fields, ...fromUri(uri.trim()) });
}

/** The change that makes a connection exactly this. */
export function toChange(connId: string, { conn_type, ...fields }: ConnectionFields): ConnectionChange {
  return { connId, connType: conn_type, ...fields };
}

function queryOfExtra(extra: string): string {
  const members = Object.entries(parseIfJson(extra) as object);
  const isFlat = members.every(
    ([key, value]) => key !== WHOLE_EXTRA && typeof value === "string" && parseIfJson(value) === undefined,
  );
  return new URLSearchParams(isFlat ? members : { [WHOLE_EXTRA]: extra }).toString();
}

/** It has no room for the description. */
export function connectionUri({
  conn_type,
  login,
  password,
  host,
  port,
  schema,
  extra,
}: ConnectionFields): string {
  const [, protocol = "", name = ""] = new RegExp(`^(${SCHEME}://)?(.*)$`, "s").exec(host ?? "") ?? [];
  const user = percentEncode(login ?? "") + (password === null ? "" : `:${percentEncode(password)}`);
  const query = extra === null ? "" : queryOfExtra(extra);
  return [
    `${conn_type.toLowerCase().replaceAll("_", "-")}://${protocol}`,
    (user || (port && !name)) && `${user}@`,
    percentEncode(name),
    port && `:${port}`,
    (schema ?? query) && `/${percentEncode(schema ?? "")}`,
    query && `?${query}`,
  ]
    .filter(Boolean)
    .join("");
}
