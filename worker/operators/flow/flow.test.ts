import { expect, test } from "vitest";
import { attempt, demo } from "../../sdk/test-support/stand-in.ts";
import { branchDateTime, branchDayOfWeek, empty, latestOnly } from "./index.ts";

const WAYS = { followTaskIdsIfTrue: "yes", followTaskIdsIfFalse: ["no"] };

/** The task runs on Monday 1 March 2021 at 05:00 in Tokyo, and its logical date is a day earlier. */
async function follow(operator: any, options: object, setting = {}) {
  const definition = demo(() => operator("t", options).before(empty("yes"), empty("no")), {
    timezone: "Asia/Tokyo",
  });
  return (await attempt(definition, "t", setting)).follow.join();
}

test("the day of the week is the DAG's zone's", async () => {
  expect(await follow(branchDayOfWeek, { ...WAYS, weekDay: ["MONDAY", 5] })).toBe("yes");
  expect(await follow(branchDayOfWeek, { ...WAYS, weekDay: "sun" })).toBe("no");
  expect(await follow(branchDayOfWeek, { ...WAYS, weekDay: "sun", useTaskLogicalDate: true })).toBe("yes");
});

test.each([
  [{ targetLower: "05:00", targetUpper: "5:00" }, "yes"],
  [{ targetLower: "05:00:01" }, "no"],
  [{ targetLower: "22:00", targetUpper: "06:00" }, "yes"],
  [{ targetLower: "22:00", targetUpper: "04:00" }, "no"],
  [{ targetLower: "2021-03-01" }, "yes"],
  [{ targetLower: "2021-03-01", useTaskLogicalDate: true }, "no"],
])("the bounds %j choose %s", async (bounds, way) => {
  expect(await follow(branchDateTime, { ...WAYS, ...bounds })).toBe(way);
});

test("latestOnly lets the latest run and manual runs through", async () => {
  const answering = (isLatest: boolean) => ({ answers: { is_latest: () => ({ isLatest }) } });
  expect(await follow(latestOnly, {}, answering(true))).toBe("yes,no");
  expect(await follow(latestOnly, {}, answering(false))).toBe("");
  expect(await follow(latestOnly, {}, { ...answering(false), runType: "manual" })).toBe("yes,no");
});
