import { z } from "@hono/zod-openapi";
import { call } from "../../../../db/client/call.ts";
import type { Db } from "../../../../db/client/connect.ts";
import { bool, columns, dictionary, int, json, maybe, oneOf, orNull, string, time } from "../layer/fields.ts";
import { among, equals, range } from "../layer/filters.ts";
import { flag, integer, objectText, optional, text } from "../layer/inputs.ts";
import { type Key, matching } from "../layer/paths.ts";
import { items, resource } from "../layer/resource.ts";
import { listRoute, route } from "../layer/route.ts";
import { instancePath, mapIndex } from "./instances.ts";

const states = ["pending", "approved", "rejected", "expired", "withdrawn"] as const;

const approvals = resource({
  noun: "approval",
  plural: "approvals",
  from: "millrace.approvals",
  fields: {
    ...columns(string, "dag_id", "task_id", "role", "subject", "on_reject", "on_deadline"),
    dag_run_id: string("x.run_id"),
    ...columns(int, "map_index", "try_number"),
    state: oneOf("x.state", states),
    form: json("x.form", z.array(z.record(z.string(), z.unknown()))),
    requested_at: time("x.requested_at"),
    ...columns(maybe(time), "deadline", "decided_at"),
    ...columns(maybe(string), "body", "decided_by", "comment", "problem"),
    answers: orNull(dictionary("x.answers")),
    may_decide: bool("x.may_decide"),
  },
  order: "x.requested_at, x.dag_id, x.run_id, x.task_id, x.map_index, x.try_number",
});

const decision = {
  comment: optional(text),
  ...mapIndex,
  try_number: optional(integer).describe(
    "Of the request that you read, so that a later one isn't decided instead.",
  ),
};

async function latestRequest(db: Db, key: Key): Promise<string | undefined> {
  const [latest] = await items(db, approvals, matching(key), { limit: 1, order_by: ["-try_number"] });
  return latest;
}

export const approvalRoutes = [
  listRoute(
    "/approvals",
    approvals,
    { id: "get_approvals", summary: "List requests for approval, open and past" },
    {
      dag_id: among("x.dag_id"),
      dag_run_id: among("x.run_id"),
      task_id: among("x.task_id"),
      state: among("x.state", z.enum(states)),
      may_decide: equals("x.may_decide", flag),
      ...range("requested_at"),
    },
  ),
  route(`POST ${instancePath}/approve`, {
    id: "approve",
    summary: "Approve an open request, with answers to its form",
    body: z.strictObject({ answers: optional(objectText), ...decision }),
    reply: approvals.schema,
    async run({ db, params, body }) {
      const { dag_id, dag_run_id: run_id, task_id } = params;
      await call(db, "approve", { dag_id, run_id, task_id, ...body });
      return latestRequest(db, { ...params, map_index: body.map_index });
    },
  }),
  route(`POST ${instancePath}/reject`, {
    id: "reject",
    summary: "Reject an open request",
    body: z.strictObject(decision),
    reply: approvals.schema,
    async run({ db, params, body }) {
      const { dag_id, dag_run_id: run_id, task_id } = params;
      await call(db, "reject", { dag_id, run_id, task_id, ...body });
      return latestRequest(db, { ...params, map_index: body.map_index });
    },
  }),
];
