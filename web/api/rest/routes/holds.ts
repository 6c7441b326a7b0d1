import { z } from "@hono/zod-openapi";
import { call } from "../../../../db/client/call.ts";
import { columns, maybe, oneOf, orNull, string, time } from "../layer/fields.ts";
import { among } from "../layer/filters.ts";
import { optional, text } from "../layer/inputs.ts";
import type { Key } from "../layer/paths.ts";
import { resource } from "../layer/resource.ts";
import { type Entry, listRoute, route } from "../layer/route.ts";
import { instancePath } from "./instances.ts";

const actions = ["hold", "skip", "pass"] as const;
const outcomes = ["skipped", "success"] as const;

const holds = resource({
  noun: "hold",
  plural: "holds",
  from: "millrace.holds",
  fields: {
    ...columns(string, "dag_id", "task_id"),
    dag_run_id: orNull(string("x.run_id")),
    action: oneOf("x.action", actions),
    outcome: orNull(oneOf("x.outcome", outcomes)),
    ...columns(maybe(string), "username", "reason"),
    placed_at: time("x.placed_at"),
  },
  order: "x.placed_at, x.dag_id, x.task_id, x.run_id",
});

const reason = optional(text);

const taskOf = ({
  dag_id,
  dag_run_id,
  task_id,
}: Key): Record<"dag_id" | "run_id" | "task_id", string | null> => ({
  dag_id: dag_id ?? null,
  run_id: dag_run_id ?? null,
  task_id: task_id ?? null,
});

/** The path says which runs are meant, so that a forgotten field can't mean all of them. */
const changesAt = (path: `/${string}`, noun: string, where: string): Entry[] => [
  route(`POST ${path}/hold`, {
    id: `hold_${noun}`,
    summary: `Keep a task from starting ${where}`,
    body: z.strictObject({ reason }),
    run: async ({ db, params, body }) => void (await call(db, "hold_task", { ...taskOf(params), ...body })),
  }),
  route(`POST ${path}/skip`, {
    id: `skip_${noun}`,
    summary: `Have a task end without running ${where}`,
    body: z.strictObject({ reason, outcome: optional(z.enum(outcomes)) }),
    run: async ({ db, params, body }) => void (await call(db, "skip_task", { ...taskOf(params), ...body })),
  }),
  route(`POST ${path}/release`, {
    id: `release_${noun}`,
    summary: `Lift a task's hold or skip ${where}`,
    body: z.strictObject({}),
    run: async ({ db, params }) => void (await call(db, "release_task", taskOf(params))),
  }),
];

export const holdRoutes = [
  listRoute(
    "/holds",
    holds,
    { id: "get_holds", summary: "List the tasks that are held, or are to be skipped" },
    {
      dag_id: among("x.dag_id"),
      dag_run_id: among("x.run_id"),
      task_id: among("x.task_id"),
      action: among("x.action", z.enum(actions)),
    },
  ),
  ...changesAt(instancePath, "task_instance", "in a live or upcoming run"),
  ...changesAt("/dags/{dag_id}/tasks/{task_id}", "task", "in every run"),
];
