import { z } from "@hono/zod-openapi";
import { compare, type Condition } from "./filters.ts";
import { day, integer, serial, text } from "./inputs.ts";

/** Every name that a path can hold, with the column that it stands for in whichever view is read. */
const pathParameters = {
  dag_id: [text, "dag_id"],
  dag_run_id: [text, "run_id"],
  task_id: [text, "task_id"],
  map_index: [integer, "map_index"],
  try_number: [integer, "try_number"],
  task_try_number: [integer, "try_number"],
  version_number: [integer, "dag_version"],
  xcom_key: [text, "key"],
  variable_key: [text, "key"],
  connection_id: [text, "connection_id"],
  pool_name: [text, "name"],
  calendar_name: [text, "calendar"],
  day: [day, "day"],
  backfill_id: [integer, "backfill_id"],
  asset_id: [serial, "asset_id"],
  event_id: [serial, "event_id"],
  import_error_id: [serial, "import_error_id"],
  event_log_id: [serial, "audit_id"],
  callback_id: [serial, "callback_id"],
  worker_id: [integer, "worker_id"],
  token_id: [integer, "token_id"],
  username: [text, "username"],
  role_name: [text, "role"],
} as const;

type Name = keyof typeof pathParameters;
type Values = { [Each in Name]: z.output<(typeof pathParameters)[Each][0]> };
type NamesIn<Path> = Path extends `${string}{${infer First}}${infer Rest}` ? First | NamesIn<Rest> : never;

/** What names one thing, or narrows a list to what belongs to one. */
export type Key = Partial<Values>;
export type ParamsOf<Path> = Pick<Values, NamesIn<Path> & Name> & Key;

export function paramsSchema(path: string): z.ZodObject {
  const names = (path.match(/(?<=\{)\w+/g) ?? []) as Name[];
  return z.object(Object.fromEntries(names.map((name) => [name, pathParameters[name][0]])));
}

/** As in Airflow, these names may hold a slash that isn't escaped. */
export const routerPattern = (path: string): string =>
  path.replace(/\{(\w+)\}/g, ":$1").replace(/:(xcom_key|variable_key|pool_name)$/, "$&{.+}");

const partsOf = (key: Key): [Name, string | number][] =>
  Object.entries(key).filter(([, value]) => value !== undefined) as [Name, string | number][];

export const matching = (key: Key): Condition[] =>
  partsOf(key).map(([name, value]) => compare(`x.${pathParameters[name][1]}`, "=", value));

export const describeKey = (key: Key): string =>
  partsOf(key)
    .map(([name, value]) => `${name} '${value}'`)
    .join(", ");

/** In the path of a list, ~ stands for every DAG, run or task. */
export const withoutWildcards = (key: Key): Key =>
  Object.fromEntries(partsOf(key).filter(([, value]) => value !== "~"));
