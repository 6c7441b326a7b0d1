import { expect, test } from "vitest";
import * as sdk from "../index.ts";
import { attempt, demo, graphOf } from "./test-support/stand-in.ts";

const { approval, empty, param, variable } = sdk as any;
const templated = { role: "Finance", subject: "{{ ds }}" };

test.each<[string, object | (() => object)]>([
  ["role is required", { role: undefined }],
  ["role can't be empty", { role: " " }],
  ['In Millrace it is "deadline"', { timeout: { hours: 1 } }],
  ["deadline needs a unit", { deadline: 60 }],
  ["deadline", { deadline: "soon" }],
  ["onDeadline must be one of fail, skip, reject, approve", { deadline: { days: 1 }, onDeadline: "pass" }],
  ["onDeadline would do nothing without a deadline", { onDeadline: "skip" }],
  ["onReject must be one of fail, skip", { onReject: "retry" }],
  ["onRequest must be a function", { onRequest: "ops@example.com" }],
  ["body can't be longer than 100000 characters", { body: "x".repeat(100_001) }],
  ["form must be an object", { form: ["amount"] }],
  ['form can\'t be the output of task "a"', () => ({ form: empty("a") })],
  [
    'form field "n": its default 0 is outside its range',
    { form: { n: param({ default: 0, minimum: 1 }), m: variable("m") } },
  ],
  [
    'form field "n" needs a default',
    { form: { n: param({ type: "string" }) }, deadline: { days: 1 }, onDeadline: "approve" },
  ],
  ["takes no doXcomPush", { doXcomPush: false }],
])("a faulty approval is refused at load: %s", (message, options) => {
  const body = () =>
    approval("ask", { ...templated, ...(typeof options === "function" ? options() : options) });
  expect(() => graphOf(body)).toThrow(message);
});

test("a default that is known only when the task runs is checked then", async () => {
  const form = { day: param({ default: "{{ dag_run.conf.day }}", format: "date" }) };
  const definition = demo(() => approval("ask", { role: "Finance", form }));
  const good = await attempt(definition, "ask", { conf: { day: "2021-01-31" } });
  expect(JSON.parse(good.deferral.state).form).toEqual([
    { name: "day", default: "2021-01-31", format: "date", type: ["string"] },
  ]);
  const bad = await attempt(definition, "ask", { conf: { day: "Monday" } });
  expect(bad).toMatchObject({ state: "failed", error: expect.stringContaining("is not a date") });
});
