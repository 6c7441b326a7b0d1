import { daysOf, type Feature, type Input } from "./feature.ts";

export function recordFeatures(input: Input): Feature[] {
  const { dagId, entries, daysFile } = input;
  const days = daysOf(input);
  const text = "0123456789".repeat(entries);
  return [
    {
      name: "import a calendar",
      sql: `select import_calendar('holidays', '${JSON.stringify(days)}')`,
      cli: ["calendars", "import", "holidays", daysFile],
      graphql: `mutation { importCalendarFile(name: "holidays", base64: "${btoa(csvOf(input))}") { __typename } }`,
      rest: ["/calendars/holidays/days", { days }],
      undo: "select delete_calendar('holidays')",
      expect: { rows: entries, of: "calendar_days" },
    },
    {
      name: "set a variable",
      sql: `select set_variable('digits', '${text}')`,
      cli: ["variables", "set", "digits", text],
      graphql: `mutation { setVariable(key: "digits", value: "${text}") { key } }`,
      rest: ["/variables", { key: "digits", value: text }],
      undo: "select delete_variable('digits')",
      expect: { rows: 1, of: `variables where length(value) = ${text.length}` },
    },
    {
      name: "set an XCom",
      sql: `select set_xcom('${dagId}', 'done', 'task_0', 'return_value', '"${text}"')`,
      cli: ["xcoms", "set", dagId, "task_0", "done", `"${text}"`],
      graphql: `mutation { setXcom(dagId: "${dagId}", runId: "done", taskId: "task_0", key: "return_value", value: "${text}") }`,
      rest: [
        `/dags/${dagId}/dagRuns/done/taskInstances/task_0/xcomEntries`,
        { key: "return_value", value: text },
      ],
      undo: `select delete_xcom('${dagId}', 'done', 'task_0', 'return_value')`,
      expect: { rows: 1, of: `xcoms where dag_id = '${dagId}'` },
    },
    {
      name: "create a pool",
      sql: "select set_pool('warehouse', 4)",
      cli: ["pools", "set", "warehouse", "4"],
      graphql: 'mutation { setPool(name: "warehouse", slots: 4) { name } }',
      rest: ["/pools", { name: "warehouse", slots: 4 }],
      undo: "select delete_pool('warehouse')",
      expect: { rows: 1, of: "pools where slots = 4" },
    },
  ];
}

export function csvOf(input: Input): string {
  return ["date,name", ...daysOf(input).map(({ day, name }) => `${day},${name}`)].join("\n");
}
