import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { readCalendarFile } from "./index.ts";

beforeAll(() => void vi.setSystemTime("2027-06-01"));
afterAll(() => void vi.useRealTimers());

/** Each event is its lines, with spaces between them. */
const calendar = (events, top = []) =>
  [
    "BEGIN:VCALENDAR",
    ...top,
    ...events.flatMap((event) => ["BEGIN:VEVENT", ...event.split(" "), "END:VEVENT"]),
    "END:VCALENDAR",
    "",
  ].join("\r\n");
const read = (text, options?) => readCalendarFile(Buffer.from(text), options);
const daysOf = (text, options?) =>
  read(text, options)
    .map(({ day }) => day)
    .join(" ");

test.each([
  ["DTSTART;VALUE=DATE:20270101", "2027-01-01"],
  ["DTSTART:20270101 DTEND:20270101", "2027-01-01"],
  ["DTSTART;VALUE=DATE:20271230 DTEND;VALUE=DATE:20280102", "2027-12-30 2027-12-31 2028-01-01"],
  ["DTSTART;VALUE=DATE:20270101 DURATION:P2D", "2027-01-01 2027-01-02"],
  ["DTSTART;TZID=Asia/Tokyo:20270101T000000 DTEND;TZID=Asia/Tokyo:20270102T235959", "2027-01-01 2027-01-02"],
  ["DTSTART:20270101 RDATE;VALUE=DATE:20270301,20270401 EXDATE;VALUE=DATE:20270101", "2027-03-01 2027-04-01"],
  ["DTSTART:20270101 RDATE;VALUE=PERIOD:20270301T000000/P2D", "2027-01-01 2027-03-01 2027-03-02"],
  ["DTSTART:20271125 RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH;COUNT=2", "2027-11-25 2028-11-23"],
  ["DTSTART:20270517 RRULE:FREQ=YEARLY;BYDAY=20MO;UNTIL=20280515", "2027-05-17 2028-05-15"],
  ["DTSTART:20240229 RRULE:FREQ=YEARLY;UNTIL=20290101T000000Z", "2024-02-29 2028-02-29"],
  [
    "DTSTART:20270101 DTEND:20270103 RRULE:FREQ=WEEKLY;WKST=SU;COUNT=3; EXDATE:20270108",
    "2027-01-01 2027-01-02 2027-01-15 2027-01-16",
  ],
  [
    "DTSTART:20270101 RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=3",
    "2027-01-01 2027-01-29 2027-02-26",
  ],
  ["DTSTART:20270101 RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "2027-01-01"],
])("%s covers %s", (event, days) => {
  expect(daysOf(calendar([event]))).toBe(days);
});

test("times in UTC are read in the calendar's zone, or in one that the file defines", () => {
  const inUtc = ["DTSTART:20261231T150000Z DTEND:20270101T150000Z"];
  expect(daysOf(calendar(inUtc, ["X-WR-TIMEZONE:Asia/Tokyo"]))).toBe("2027-01-01");
  expect(() => read(calendar(inUtc))).toThrow("only part of a day");
  const zone = "BEGIN:VTIMEZONE TZID:Ours BEGIN:STANDARD TZOFFSETTO:+0900 END:STANDARD END:VTIMEZONE".split(
    " ",
  );
  const daily =
    "DTSTART;TZID=Ours:20270101T000000 RRULE:FREQ=DAILY;UNTIL=20270102T150000Z EXDATE:20270101T150000Z";
  expect(daysOf(calendar([daily], zone))).toBe("2027-01-01 2027-01-03");
});

test("one day of a series can be moved or cancelled, and so can a whole event", () => {
  const text = calendar([
    "UID:a RECURRENCE-ID;VALUE=DATE:20280101 DTSTART:20280103",
    "UID:a SUMMARY:New\\,Year DTSTART:20270101 RRULE:FREQ=YEARLY;COUNT=3",
    "UID:a RECURRENCE-ID;VALUE=DATE:20290101 STATUS:CANCELLED",
    "UID:b DTSTART:20270505 RRULE:FREQ=YEARLY STATUS:CANCELLED",
    "UID:b RECURRENCE-ID:20280505 DTSTART:20280506",
  ]);
  expect(read(text)).toEqual([
    { day: "2027-01-01", name: "New,Year" },
    { day: "2028-01-03", name: "New,Year" },
  ]);
});

test("a rule without an end goes as far as the single dates, or ten years, or as far as asked", () => {
  const yearly = "DTSTART:20270101 RRULE:FREQ=YEARLY";
  expect(read(calendar([yearly])).at(-1).day).toBe("2037-01-01");
  expect(daysOf(calendar([yearly, "DTSTART:20280414"]))).toBe("2027-01-01 2028-01-01 2028-04-14");
  expect(daysOf(calendar([`${yearly};UNTIL=99991231`]), { untilYear: 2028 })).toBe("2027-01-01 2028-01-01");
});

test("a fold may split a character, and files may be joined, with a BOM and bare line feeds", () => {
  const bytes = Buffer.from(
    `\ufeff${calendar(["DTSTART:20270101 SUMMARY:元日"])}${calendar(["DTSTART:20270102"]).replaceAll("\r", "")}`,
  );
  const middle = bytes.indexOf("元") + 1;
  expect(
    readCalendarFile(
      Buffer.concat([bytes.subarray(0, middle), Buffer.from("\r\n "), bytes.subarray(middle)]),
    ),
  ).toEqual([
    { day: "2027-01-01", name: "元日" },
    { day: "2027-01-02", name: null },
  ]);
});

test.each([
  ["UID:x", "it has no DTSTART"],
  ["DTSTART;VALUE=DATE:20270230", "'20270230' is not a day"],
  ["DTSTART:soon", "'soon' is not a day"],
  ["DTSTART:20270102 DTEND:20270101", "it ends before it starts"],
  ["DTSTART:20270101T130000 DTEND:20270101T170000", "it takes only part of a day"],
  ["DTSTART:20270101 RRULE:FREQ=HOURLY", "its rule needs a FREQ"],
  ["DTSTART:20270101 RRULE:FREQ=YEARLY;RSCALE=CHINESE", "RSCALE in its rule is not supported"],
  ["DTSTART:20270101 RECURRENCE-ID;RANGE=THISANDFUTURE:20270101", "RANGE is not supported"],
])("the event %s is refused by its line and name", (event, cause) => {
  expect(() => read(calendar(["DTSTART:20271225", `SUMMARY:Bad ${event}`]))).toThrow(
    `Line 5: The event 'Bad' can't be read: ${cause}`,
  );
});

test.each([
  [calendar(["DTSTART:20270101"]).slice(0, -20), "not valid iCalendar"],
  [calendar(["DTSTART:20270101 RRULE:FREQ=YEARLY;BYMONTH=13"]), "BYMONTH"],
  [calendar(["DTSTART:20270101 BEGIN:VEVENT DTSTART:20270102 END:VEVENT"]), "don't match"],
  [calendar(["DTSTART:20270101 DURATION:P99999D"]), "more than 50000 days"],
  [calendar([]), "lists no days"],
])("a broken or boundless file is refused (%#)", (text, message) => {
  expect(() => read(text)).toThrow(message);
});
