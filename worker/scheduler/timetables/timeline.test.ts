import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { DateTime } from "luxon";
import { describe, expect, test } from "vitest";
import { dates, type ScheduleOptions } from "../../sdk/schedule.ts";
import { compileSchedule } from "../../sdk/schedule/compile.ts";
import { builtInTimeline, slotsAfter } from "./timeline.ts";
import { cronFirings } from "./cron.ts";
import { customTimeline } from "./custom.ts";

const HOUR = 3_600_000;
const iso = (moment: number) => new Date(moment).toISOString().replace(".000", "");

async function slots(options: ScheduleOptions, count: number) {
  const spec = compileSchedule(options);
  const found = [];
  for await (const slot of slotsAfter(builtInTimeline(spec), Date.parse(spec.startDate!) - 1)) {
    if (found.push(slot) === count) break;
  }
  return found;
}

const starts = async (options: ScheduleOptions, count: number) =>
  (await slots(options, count)).map((slot) => iso(slot.start));

test.each(["schedules", "unusual-schedules"])("intervals are Airflow's for all of %s.json", async (name) => {
  const { cases } = JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8"));
  expect(cases.length).toBeGreaterThan(80);
  for (const { edges, ...options } of cases) {
    const found = await slots(options, edges.length - 1);
    expect([iso(found[0].start), ...found.map((slot) => iso(slot.end))], JSON.stringify(options)).toEqual(
      edges,
    );
  }
});

describe("across a clock change", () => {
  const changes = [
    ["America/New_York", "2025-03-09T07:00Z", "2025-11-02T06:00Z"],
    ["Europe/Berlin", "2025-03-30T01:00Z", "2025-10-26T01:00Z"],
    ["Australia/Lord_Howe", "2025-10-04T15:30Z", "2025-04-05T15:00Z"],
    ["America/Santiago", "2025-09-07T04:00Z", "2025-04-06T03:00Z"],
    ["Africa/Cairo", "2025-04-24T22:00Z", "2025-10-30T21:00Z"],
    ["Antarctica/Troll", "2025-03-30T01:00Z", "2025-10-26T01:00Z"],
    ["Pacific/Apia", "2011-12-30T10:00Z"],
  ].flatMap(([zone, ...moments]) => moments.map((moment) => ({ zone, at: Date.parse(moment) })));
  const subset = (values: number[]) => fc.subarray(values, { minLength: 1 });
  const everyHour = Array.from({ length: 24 }, (_, hour) => hour);
  const crons = fc.record({
    minutes: subset([0, 15, 30, 45]),
    hours: fc.oneof(fc.constant(everyHour), subset([0, 1, 2, 3, 4, 12, 23])),
    weekdays: fc.oneof(fc.constant([1, 2, 3, 4, 5, 6, 7]), subset([4, 5, 6, 7])),
  });

  test("local times hold, none is lost or doubled, and walking back gives the same firings", async () => {
    const property = fc.property(fc.constantFrom(...changes), crons, ({ zone, at }, cron) => {
      const { minutes, hours, weekdays } = cron;
      const firings = cronFirings([`${minutes} ${hours} * * ${weekdays}`], zone);
      const [from, to] = [at - 50 * HOUR, at + 50 * HOUR];
      const forwards = [];
      for (let t = firings.after(from - 1)!; t <= to; t = firings.after(t)!) forwards.push(t);
      const backwards = [];
      for (let t = firings.before(to + 1)!; t >= from; t = firings.before(t)!) backwards.unshift(t);
      expect(backwards).toEqual(forwards);

      // The model reads the wall clock every quarter of an hour.
      const matches = (wall: DateTime) =>
        minutes.includes(wall.minute) && hours.includes(wall.hour) && weekdays.includes(wall.weekday);
      const expected = new Map<string, number>();
      for (let t = from; t <= to; t += HOUR / 4) {
        const wall = DateTime.fromMillis(t, { zone });
        if (matches(wall)) expected.set(hours.length === 24 ? iso(t) : wall.toFormat("o HH:mm"), t);
      }
      const [before, after] = [at - 1, at].map((t) => DateTime.fromMillis(t, { zone }).offset * 60_000);
      for (let t = at; t < at + after - before; t += HOUR / 4) {
        if (!matches(DateTime.fromMillis(t + before, { zone: "UTC" }))) continue;
        expected.set("the first that was left out", t);
        break;
      }
      expect(forwards.map(iso)).toEqual([...new Set(expected.values())].sort((a, b) => a - b).map(iso));
    });
    await fc.assert(property, { seed: 20250309, numRuns: 120 });
  });

  test("a manual run just after the spring gap gets a whole interval", async () => {
    const timeline = builtInTimeline(
      compileSchedule({ schedule: "30 2 * * *", timezone: "America/New_York" }),
    );
    const manual = async (moment: string) => {
      const { start, end } = await timeline.manual(Date.parse(moment));
      return [iso(start), iso(end)];
    };
    expect(await manual("2025-03-09T03:10-04:00")).toEqual(["2025-03-07T07:30:00Z", "2025-03-08T07:30:00Z"]);
    expect(await manual("2025-03-09T03:31-04:00")).toEqual(["2025-03-08T07:30:00Z", "2025-03-09T07:30:00Z"]);
  });

  test("the day before a missing midnight keeps its run", async () => {
    expect(
      await starts({ schedule: "@daily", timezone: "Africa/Cairo", startDate: "2025-04-24" }, 3),
    ).toEqual(["2025-04-23T22:00:00Z", "2025-04-24T22:00:00Z", "2025-04-25T21:00:00Z"]);
  });

  test("a day keeps its local time, while 24 hours are 24 hours", async () => {
    const options = { timezone: "Europe/Berlin", startDate: "2025-03-29T09:00" };
    expect((await starts({ ...options, schedule: { days: 1 } }, 2))[1]).toBe("2025-03-30T07:00:00Z");
    expect((await starts({ ...options, schedule: { hours: 24 } }, 2))[1]).toBe("2025-03-30T08:00:00Z");
  });
});

test("a monthly interval returns to the 31st after a short month", async () => {
  expect(await starts({ schedule: { months: 1 }, startDate: "2025-01-31" }, 3)).toEqual([
    "2025-01-31T00:00:00Z",
    "2025-02-28T00:00:00Z",
    "2025-03-31T00:00:00Z",
  ]);
});

test("several crons fire at each of their times, and once where they meet", async () => {
  expect(await starts({ schedule: ["0 9 * * *", "0 9,17 * * WED"], startDate: "2025-01-01" }, 3)).toEqual([
    "2025-01-01T09:00:00Z",
    "2025-01-01T17:00:00Z",
    "2025-01-02T09:00:00Z",
  ]);
});

test("a run dated at its firing covers no time and starts at once", async () => {
  const firing = Date.parse("2025-01-01T09:00Z");
  expect(await slots({ schedule: "0 9 * * *", logicalDate: "firing", startDate: "2025-01-01" }, 1)).toEqual([
    { start: firing, end: firing, runAt: firing },
  ]);
});

test("a list of dates is sorted, read in the DAG's zone, and ends", async () => {
  const schedule = dates(["2025-03-01", "2025-02-01", "2025/3/1"]);
  expect(await starts({ schedule, timezone: "Asia/Tokyo", startDate: "2025-01-01" }, 9)).toEqual([
    "2025-01-31T15:00:00Z",
    "2025-02-28T15:00:00Z",
  ]);
});

describe("a custom timetable", () => {
  test("has its last due run found from next() alone", async () => {
    const property = fc.asyncProperty(
      fc.uniqueArray(fc.integer({ min: 0, max: 1e12 }), { maxLength: 20 }),
      fc.integer({ min: 0, max: 1e12 }),
      fc.integer({ min: 0, max: 1e10 }),
      async (unsorted, moment, delay) => {
        const times = unsorted.toSorted((a, b) => a - b);
        const next = (after: DateTime) => {
          const start = times.find((time) => time > after.toMillis());
          if (start === undefined) return null;
          return { start: DateTime.fromMillis(start), runAt: DateTime.fromMillis(start + delay) };
        };
        const found = await customTimeline({ summary: "listed", next }, "UTC").lastDue(moment);
        expect(found?.start).toBe(times.findLast((time) => time + delay <= moment));
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 100 });
  });

  test.each([
    [(after: DateTime) => ({ start: after }), "must start later"],
    [(after: DateTime) => ({ start: after.plus(5), end: after }), "ends before it starts"],
    [() => ({ start: "2025-01-01" }), "luxon DateTimes"],
  ])("is told what is wrong with its answer %#", async (next: any, message) => {
    await expect(customTimeline({ summary: "bad", next }, "UTC").next(0)).rejects.toThrow(message);
  });
});
