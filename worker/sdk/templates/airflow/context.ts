import { Moment } from "../dates/moment.ts";
import { asZone, TimeZone } from "../dates/zone.ts";
import { define, type Given, object } from "../python/functions.ts";
import { loadJson } from "../python/json.ts";
import {
  asInteger,
  asText,
  type Awaitable,
  type Callable,
  type Dict,
  isTrue,
  Undefined,
  type Value,
} from "../python/values.ts";
import type { TemplateScope } from "../scope.ts";
import { businessDayMacros } from "./business-days.ts";
import { fromHost, toHost } from "./host-values.ts";
import { DATE_SPELLINGS, MACROS } from "./macros.ts";

/** Each name's value is made when a template first reads it. */
export type Names = Record<string, () => Awaitable<Value>>;

function variables(scope: TemplateScope, decode: (text: string, key: string) => Value): Value {
  const read = async (key: string, fallback: Value): Promise<Value> => {
    const text = await scope.variable(key);
    return text === undefined ? fallback : decode(text, key);
  };
  const get = define("key default", (key, fallback) => read(asText(key), fallback ?? null));
  return object("variables", (key) =>
    key === "get"
      ? get
      : read(
          key,
          new Undefined(`the variable '${key}' does not exist; set it, or use .get('${key}', default)`),
        ),
  );
}

function connections(scope: TemplateScope): Value {
  const read = async (connId: string, fallback: Value): Promise<Value> => {
    const found = await scope.connection(connId);
    if (!found) return fallback;
    const { connId: _id, connType, port, uri, ...texts } = found;
    return object("connection", {
      ...texts,
      conn_id: connId,
      conn_type: connType,
      port: fromHost(port),
      extra_dejson: loadJson(found.extra ?? "{}", `the extra of connection '${connId}'`),
      get_uri: define("", () => uri),
    });
  };
  const get = define("conn_id default_conn", (connId, fallback) => read(asText(connId), fallback ?? null));
  return object("connections", (connId) =>
    connId === "get" ? get : read(connId, new Undefined(`the connection '${connId}' does not exist`)),
  );
}

function xcomPull(scope: TemplateScope): Callable {
  return define(
    "task_ids dag_id key include_prior_dates map_indexes default",
    async (taskIds, dagId, key, prior, mapIndexes, fallback) => {
      const listed = (value: Given): Given[] => (Array.isArray(value) ? value : [value]);
      const pulled: Value[] = [];
      for (const taskId of listed(taskIds)) {
        for (const mapIndex of listed(mapIndexes)) {
          const value = await scope.xcomPull(asText(taskId ?? scope.taskId), asText(key ?? "return_value"), {
            mapIndex: mapIndex === undefined || mapIndex === null ? undefined : asInteger(mapIndex),
            dagId: dagId ? asText(dagId) : undefined,
            includePriorDates: isTrue(prior),
          });
          pulled.push(fromHost(value) ?? fallback ?? null);
        }
      }
      return Array.isArray(taskIds) || Array.isArray(mapIndexes) ? pulled : (pulled[0] ?? null);
    },
  );
}

async function assetEvents(scope: TemplateScope): Promise<Dict> {
  const byUri = Map.groupBy(await scope.assetEvents(), (event) => event.uri);
  return new Map(
    [...byUri].map(([uri, events]) => [uri, fromHost(events.map((event) => ({ ...event, asset: { uri } })))]),
  );
}

/** The names that Airflow gives a template. */
export function airflowNames(scope: TemplateScope): Names {
  const logicalDate = new Moment(scope.logicalDate);
  const dates = {
    logical_date: logicalDate,
    data_interval_start: new Moment(scope.dataIntervalStart),
    data_interval_end: new Moment(scope.dataIntervalEnd),
  };
  const run = { dag_id: scope.dagId, run_id: scope.runId };
  const task = { dag_id: scope.dagId, task_id: scope.taskId, owner: scope.owner };
  const instance = (): Value =>
    object("task_instance", {
      ...run,
      task_id: scope.taskId,
      task: object("task", task),
      map_index: BigInt(scope.mapIndex),
      try_number: BigInt(scope.tryNumber),
      log_url: scope.logUrl ?? null,
      xcom_pull: xcomPull(scope),
      xcom_push: define("key value", async (key, value) => {
        await scope.xcomPush(asText(key), toHost(value ?? null));
        return null;
      }),
    });
  let previousRun: ReturnType<TemplateScope["previousSuccess"]> | undefined;
  const previous =
    (field: "dataIntervalStart" | "dataIntervalEnd" | "startDate" | "endDate") => async (): Promise<Value> =>
      fromHost((await (previousRun ??= scope.previousSuccess()))?.[field]);

  return {
    ...Object.fromEntries(Object.entries(dates).map(([name, date]) => [name, () => date])),
    ...Object.fromEntries(
      Object.entries(DATE_SPELLINGS).map(([name, spell]) => [name, () => spell(logicalDate)]),
    ),
    local_ds: () => new Moment(scope.logicalDate.setZone(scope.timezone)).format("%F"),
    run_id: () => scope.runId,
    params: () => fromHost(scope.params),
    dag: () =>
      object("dag", {
        dag_id: scope.dagId,
        owner: scope.owner,
        timezone: new TimeZone(asZone(scope.timezone)),
      }),
    task: () => object("task", task),
    ti: instance,
    task_instance: instance,
    task_instance_key_str: () => `${scope.dagId}__${scope.taskId}__${logicalDate.format("%Y%m%d")}`,
    dag_run: () =>
      object("dag_run", { ...run, ...dates, run_type: scope.runType, conf: fromHost(scope.conf) }),
    var: () =>
      object("var", {
        value: variables(scope, (text) => text),
        json: variables(scope, (text, key) => loadJson(text, `the variable '${key}'`)),
      }),
    conn: () => connections(scope),
    macros: () => object("macros", { ...MACROS, ...businessDayMacros(scope) }),
    prev_data_interval_start_success: previous("dataIntervalStart"),
    prev_data_interval_end_success: previous("dataIntervalEnd"),
    prev_start_date_success: previous("startDate"),
    prev_end_date_success: previous("endDate"),
    triggering_asset_events: () => assetEvents(scope),
  };
}

/** What to write for the names that Airflow 3 dropped. */
export const REPLACED_NAMES: Record<string, string> = {
  execution_date: "logical_date",
  next_execution_date: "data_interval_end",
  next_ds: "data_interval_end | ds",
  next_ds_nodash: "data_interval_end | ds_nodash",
  yesterday_ds: "macros.ds_add(ds, -1)",
  tomorrow_ds: "macros.ds_add(ds, 1)",
  conf: "dag_run.conf",
};
