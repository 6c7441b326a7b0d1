import { readFileSync } from "node:fs";
import { DateTime } from "luxon";

export function readFixture(name) {
  return JSON.parse(readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8"));
}

const { given } = readFixture("airflow.json");

/** The task that the recordings were rendered for, with its lookups answered from memory. */
export function recordedScope(overrides = {}) {
  const logicalDate = DateTime.fromISO(given.logicalDate, { zone: "utc" });
  return {
    dagId: given.dagId,
    taskId: given.taskId,
    runId: given.runId,
    runType: "manual",
    mapIndex: -1,
    tryNumber: 1,
    owner: "data",
    logicalDate,
    dataIntervalStart: logicalDate,
    dataIntervalEnd: DateTime.fromISO(given.dataIntervalEnd, { zone: "utc" }),
    timezone: "UTC",
    params: given.params,
    conf: given.conf,
    variable: async (key) => {
      const value = Object.hasOwn(given.variables, key) ? given.variables[key] : undefined;
      return typeof value === "string" ? value : JSON.stringify(value);
    },
    xcomPull: async (taskId, key) => given.xcoms[taskId]?.[key],
    xcomPush: async () => undefined,
    previousSuccess: async () => undefined,
    assetEvents: async () => [],
    macros: {},
    filters: {},
    ...overrides,
  };
}
