import { expect, test } from "vitest";
import { compileAlarms } from "./lateness.ts";

test.each([
  [undefined, null],
  [{ slow: false, endBy: null }, null],
  [
    { startBy: " 6:05 ", endBy: { hours: 2 } },
    { startBy: { time: "06:05:00" }, endBy: { afterMs: 7_200_000 } },
  ],
  [{ slow: true }, { slow: { factor: 2, marginMs: 300_000 } }],
  [{ slow: { factor: 1.5, margin: { seconds: 0 } } }, { slow: { factor: 1.5, marginMs: 0 } }],
])("%j is stored as %j", (late, alarms) => {
  expect(compileAlarms(late)).toEqual(alarms);
});

test.each([
  ["09:00", "late must be an object"],
  [{ end_by: "09:00" }, 'it is "endBy"'],
  [{ endBy: "24:00" }, 'late.endBy must be a time of day from "00:00" to "23:59"'],
  [{ endBy: "9:00 PM" }, "late.endBy must be a time of day"],
  [{ startBy: 30 }, "late.startBy needs a unit"],
  [{ startBy: { minutes: 0 } }, "every run would be late"],
  [{ startBy: { minutes: -5 } }, "can't be negative"],
  [{ slow: 3 }, "such as { factor: 3 }"],
  [{ slow: { factor: 0.5 } }, "from 1 to 100"],
  [{ slow: { margn: { minutes: 1 } } }, 'Did you mean "margin"'],
])("%j is refused", (late, message) => {
  expect(() => compileAlarms(late)).toThrow(message);
});
