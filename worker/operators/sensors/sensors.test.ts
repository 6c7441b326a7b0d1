import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  dateTimeSensor,
  fail,
  fileSensor,
  sensor,
  timeDeltaSensor,
  timeSensor,
  waitSensor,
} from "../../index.ts";
import { attempt, demo, secondsAfterStart } from "../../sdk/test-support/stand-in.ts";

/** Resumes the task whenever it is due, and gives the seconds that it waited each time. */
async function runToEnd(add: () => unknown) {
  const definition = demo(add, { timezone: "Asia/Tokyo" });
  const waits: number[] = [];
  let [elapsed, resume] = [0, null as any];
  for (;;) {
    const now = secondsAfterStart(elapsed);
    const result = await attempt(definition, "t", { now, resume });
    if (result.state !== "deferred") return { ...result, waits };
    const { afterMs = Infinity, until, state = "null" } = result.deferral;
    waits.push(Math.min(afterMs, until ? Date.parse(until) - Date.parse(now) : Infinity) / 1000);
    elapsed += waits.at(-1)!;
    resume = { state: JSON.parse(state), event: { type: "time" } };
  }
}

const EVERY_TEN = { interval: { seconds: 10 }, timeout: { seconds: 25 } };

test("a sensor checks until it finds something, which is its XCom", async () => {
  const results = [false, [], ["a.csv"]];
  expect(await runToEnd(() => sensor("t", () => results.shift(), EVERY_TEN)())).toMatchObject({
    waits: [10, 10],
    value: ["a.csv"],
  });
});

test("a sensor checks once more at its deadline, and then fails for good or skips", async () => {
  expect(await runToEnd(() => sensor("t", () => false, EVERY_TEN)())).toMatchObject({
    waits: [10, 10, 5],
    error: "The sensor timed out after 25 s.",
    mayRetry: false,
  });
  expect((await runToEnd(() => sensor("t", () => false, { ...EVERY_TEN, softFail: true })())).state).toBe(
    "skipped",
  );
});

test("backoff doubles the interval up to maxWait", async () => {
  const options = {
    interval: { seconds: 1 },
    exponentialBackoff: true,
    maxWait: { seconds: 5 },
    timeout: { seconds: 20 },
  };
  expect((await runToEnd(() => sensor("t", () => false, options)())).waits).toEqual([1, 2, 4, 5, 5, 3]);
});

test("an error in a check is an ordinary failure, unless an option says otherwise", async () => {
  const run = (options: object, check = () => Promise.reject(new Error("down"))) =>
    runToEnd(() => sensor("t", check, { ...EVERY_TEN, ...options })());
  expect(await run({ softFail: true })).toMatchObject({ error: "down", mayRetry: true });
  expect(await run({ silentFail: true })).toMatchObject({ waits: [10, 10, 5], state: "failed" });
  expect(await run({ neverFail: true })).toMatchObject({ waits: [], state: "skipped" });
  expect((await run({ softFail: true }, () => fail("never"))).state).toBe("skipped");
});

// The task starts at 05:00 on 1 March in Tokyo, which is also when its interval ends.
test.each<[() => unknown, number[]]>([
  [() => timeSensor("t", { targetTime: "06:00" }), [3600]],
  [() => timeSensor("t", { targetTime: "04:00" }), []],
  [() => dateTimeSensor("t", { targetTime: "2021-03-01T05:01" }), [60]],
  [() => dateTimeSensor("t", { targetTime: "{{ data_interval_end + macros.timedelta(minutes=2) }}" }), [120]],
  [() => timeDeltaSensor("t", { delta: { days: 8 } }), [8 * 86_400]],
  [() => waitSensor("t", { timeToWait: { seconds: 90 } }), [90]],
])("a wait for a time defers once, until then: %#", async (add, waits) => {
  expect(await runToEnd(add)).toMatchObject({ state: "success", waits });
});

test("a wait for a time gives up at its timeout", async () => {
  expect(
    await runToEnd(() => waitSensor("t", { timeToWait: { hours: 1 }, timeout: { seconds: 5 } })),
  ).toMatchObject({ state: "failed", waits: [5] });
});

test("the file sensor takes a file, a glob or a folder that holds a file", async () => {
  const folder = mkdtempSync(path.join(tmpdir(), "millrace-files-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const find = async (name: string) =>
    (
      await attempt(
        demo(() => fileSensor("t", { filepath: path.join(folder, name) })),
        "t",
      )
    ).value;
  const file = path.join(folder, "in (1)/2021-02-27 [a].csv");
  mkdirSync(path.dirname(file));
  const names = ["in (1)/{{ ds }} [a].csv", "in (1)/*.csv", "**/*.csv", "in (1)"];
  for (const name of names) expect(await find(name)).toBeUndefined();
  writeFileSync(file, "");
  for (const name of names) expect(await find(name)).toBe(file);
  expect(await find("gone/*.csv")).toBeUndefined();
});
