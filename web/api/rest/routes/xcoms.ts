import { z } from "@hono/zod-openapi";
import { call } from "../../../../db/client/call.ts";
import { equals, pattern, range } from "../layer/filters.ts";
import { flag, integer, jsonText, text } from "../layer/inputs.ts";
import { one } from "../layer/resource.ts";
import { listRoute, route } from "../layer/route.ts";
import { ofRun, runAfter, xcoms, xcomTexts, xcomValues } from "../resources/runs.ts";
import { instancePath, mapIndex } from "./instances.ts";
import { runOf } from "./runs.ts";

const xcomsPath = `${instancePath}/xcomEntries` as const;

export const xcomRoutes = [
  listRoute(
    xcomsPath,
    xcoms,
    {
      id: "get_xcom_entries",
      summary: "List XComs without their values. The DAG, the run and the task can each be ~",
    },
    {
      xcom_key: equals("x.key"),
      map_index: equals("x.map_index", integer),
      map_index_filter: equals("x.map_index", integer),
      xcom_key_pattern: pattern("x.key"),
      dag_display_name_pattern: pattern("x.dag_id"),
      run_id_pattern: pattern("x.run_id"),
      task_id_pattern: pattern("x.task_id"),
      ...range("logical_date"),
      ...range("run_after", ofRun(runAfter("r"))),
    },
  ),
  route(`POST ${xcomsPath}`, {
    id: "create_xcom_entry",
    summary: "Create an XCom",
    needs: "operate_dags",
    body: z.strictObject({ key: text, value: jsonText, ...mapIndex }),
    status: 201,
    reply: xcomValues.schema,
    async run({ db, params, body }) {
      const key = { ...params, xcom_key: body.key, map_index: body.map_index };
      await call(db, "set_xcom", { ...runOf(params), task_id: params.task_id, ...body, must_exist: false });
      return one(db, xcomValues, key);
    },
  }),
  route(`GET ${xcomsPath}/{xcom_key}`, {
    id: "get_xcom_entry",
    summary: "Get an XCom with its value",
    query: {
      ...mapIndex,
      stringify: flag.default(false),
      deserialize: flag.default(false).describe("Values are always JSON."),
    },
    reply: xcomValues.schema,
    run: ({ db, params, query: { map_index, stringify } }) =>
      one(db, stringify ? xcomTexts : xcomValues, { ...params, map_index }),
  }),
  route(`PATCH ${xcomsPath}/{xcom_key}`, {
    id: "update_xcom_entry",
    summary: "Change an XCom's value",
    body: z.strictObject({ value: jsonText, ...mapIndex }),
    reply: xcomValues.schema,
    async run({ db, params, body }) {
      const key = { ...params, map_index: body.map_index };
      await call(db, "set_xcom", {
        ...runOf(params),
        task_id: params.task_id,
        key: params.xcom_key,
        ...body,
        must_exist: true,
      });
      return one(db, xcomValues, key);
    },
  }),
  route(`DELETE ${xcomsPath}/{xcom_key}`, {
    id: "delete_xcom_entry",
    summary: "Delete an XCom",
    query: mapIndex,
    async run({ db, params, query }) {
      await call(db, "delete_xcom", {
        ...runOf(params),
        task_id: params.task_id,
        key: params.xcom_key,
        ...query,
      });
    },
  }),
];
