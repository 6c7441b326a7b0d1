// Approvals in the protocol of Airflow's human-in-the-loop routes, as its ApprovalOperator shows there.
import { z } from "@hono/zod-openapi";
import { call } from "../../../../db/client/call.ts";
import { Refusal } from "../layer/errors.ts";
import {
  bool,
  dictionary,
  type Field,
  json,
  object,
  orNull,
  string,
  strings,
  time,
} from "../layer/fields.ts";
import { among, equals, pattern, range } from "../layer/filters.ts";
import { flag, integer, objectText, optional, text } from "../layer/inputs.ts";
import { one, resource } from "../layer/resource.ts";
import { getRoute, listRoute, route } from "../layer/route.ts";
import { no, paramsOf } from "../resources/dags.ts";
import { instances, ofRun, runAfter } from "../resources/runs.ts";
import { instancePath, taskState } from "./instances.ts";
import { runPath } from "./runs.ts";

/** Airflow has one request for a task instance, and forgets it when the task is cleared. */
const currentRequests = `(
  select i.*, a.role, a.subject, a.body, a.form, a.requested_at, a.decided_by, a.answers, o.by_default, c.chosen,
    case when c.chosen is not null then a.decided_at end as responded_at
  from millrace.approvals a
  join millrace.task_instances i using (dag_id, run_id, task_id, map_index, try_number)
  cross join lateral (
    select case when a.deadline is not null and a.on_deadline in ('approve', 'reject') then array[initcap(a.on_deadline)] end
  ) o (by_default)
  cross join lateral (
    select case a.state when 'approved' then '{Approve}' when 'rejected' then '{Reject}' when 'expired' then o.by_default end
  ) c (chosen)
  where a.state <> 'withdrawn' and i.state in ('deferred', 'success', 'failed', 'skipped'))`;

const user = object({ id: string("x.decided_by"), name: string("x.decided_by") });
const responder: Field = json(`case when x.decided_by is not null then ${user.shown} end`, user.schema);
const answers = dictionary("coalesce(x.answers, '{}')");

const details = resource({
  noun: "human-in-the-loop detail",
  plural: "hitl_details",
  from: currentRequests,
  fields: {
    task_instance: json(instances.shown, instances.schema),
    options: strings("array['Approve', 'Reject']"),
    subject: string("x.subject"),
    body: orNull(string("x.body")),
    defaults: orNull(strings("x.by_default")),
    multiple: no,
    params: paramsOf("x.form::json"),
    assigned_users: json("'[]'::json", z.array(user.schema)),
    role: string("x.role"),
    created_at: time("x.requested_at"),
    responded_by_user: orNull(responder),
    responded_at: orNull(time("x.responded_at")),
    chosen_options: orNull(strings("x.chosen")),
    params_input: answers,
    response_received: bool("x.chosen is not null"),
  },
  order: "x.requested_at, x.dag_id, x.run_id, x.task_id, x.map_index",
  orderings: {
    ti_id: "x.requested_at",
    responded_by_user_id: "x.decided_by",
    responded_by_user_name: "x.decided_by",
    dag_id: "x.dag_id",
    run_id: "x.run_id",
    run_after: ofRun(runAfter("r")),
    rendered_map_index: "x.map_index",
    task_instance_operator: "x.operator",
    task_instance_state: "x.state",
  },
});

const responses = resource({
  ...details,
  noun: "human-in-the-loop response",
  fields: {
    responded_by: responder,
    responded_at: time("x.responded_at"),
    chosen_options: strings("x.chosen"),
    params_input: answers,
  },
});

const detailPath = `${instancePath}/{map_index}/hitlDetails` as const;

export const hitlRoutes = [
  listRoute(
    `${runPath}/hitlDetails`,
    details,
    { id: "get_hitl_details", summary: "List the approvals of a run, or with ~, of many" },
    {
      dag_id_pattern: pattern("x.dag_id"),
      task_id: equals("x.task_id"),
      task_id_pattern: pattern("x.task_id"),
      map_index: equals("x.map_index", integer),
      state: among("x.state", taskState),
      response_received: equals("x.chosen is not null", flag),
      responded_by_user_id: among("x.decided_by"),
      responded_by_user_name: among("x.decided_by"),
      subject_search: pattern("x.subject"),
      body_search: pattern("x.body"),
      ...range("created_at", "x.requested_at"),
    },
  ),
  getRoute(detailPath, details, { id: "get_hitl_detail", summary: "Get a task instance's approval" }),
  route(`PATCH ${detailPath}`, {
    id: "update_hitl_detail",
    summary: "Approve or reject, by choosing the option of that name",
    body: z.object({ chosen_options: z.array(text).min(1), params_input: optional(objectText) }),
    reply: responses.schema,
    async run({ db, params, body }) {
      const { dag_id, dag_run_id: run_id, task_id, map_index } = params;
      const task = { dag_id, run_id, task_id, map_index };
      // For Airflow's 404, where nothing has been asked.
      await one(db, details, params);
      const choice = body.chosen_options.join();
      if (choice === "Approve") await call(db, "approve", { ...task, answers: body.params_input });
      else if (choice === "Reject") await call(db, "reject", task);
      else throw new Refusal(400, 'chosen_options must be ["Approve"] or ["Reject"]');
      return one(db, responses, params);
    },
  }),
];
