import * as fc from "fast-check";
import { DateTime } from "luxon";
import { describe, expect, test } from "vitest";
import { CalendarFileError, readCalendarFile, writeCalendarFile } from "./index.ts";
import { JAPANESE_LIST } from "./test-support/japanese-list.ts";

const read = (text, options?) => readCalendarFile(Buffer.from(text), options);
const daysOf = (text, options?) => read(text, options).map(({ day }) => day);
const CLEAN = [
  { day: "2027-01-01", name: "New Year" },
  { day: "2027-12-25", name: "Christmas" },
];

describe("encodings", () => {
  test("a list in the form that Japan's government publishes is read as Shift_JIS", () => {
    expect(readCalendarFile(JAPANESE_LIST, { encoding: "Shift_JIS" })).toEqual([
      { day: "2027-01-01", name: "元日" },
      { day: "2027-01-11", name: "成人の日" },
      { day: "2027-02-11", name: "建国記念の日" },
    ]);
  });

  test("UTF-16 is read when it is named", () => {
    const bytes = Buffer.from("\ufeff2027-01-01\tNew Year\r\n2027-12-25\tChristmas\r\n", "utf16le");
    expect(readCalendarFile(bytes, { encoding: "utf-16le" })).toEqual(CLEAN);
  });

  test.each([
    [JAPANESE_LIST, undefined, /not valid utf-8 text.*--encoding/],
    [Buffer.from([0x32, 0x81, 0x20]), "shift_jis", /not valid shift_jis text.*--encoding/],
    [Buffer.from("2027-01-01", "utf16le"), undefined, /not valid utf-8 text/],
    [JAPANESE_LIST, "klingon", /no encoding 'klingon'.*--encoding/],
    [Buffer.alloc(6 * 2 ** 20), undefined, /larger than 5 MB/],
  ])("bytes that can't be read are refused (%#)", (bytes, encoding, message) => {
    expect(() => readCalendarFile(bytes, { encoding })).toThrow(message);
  });
});

describe("the layout", () => {
  test.each([
    "2027-01-01,New Year\n2027-12-25,Christmas",
    "\ufeffDate;Name\r\n2027-12-25;Christmas\r\n;\r\n\r\n2027-01-01;New Year\r\n",
    "sep=|\nfoo|bar\n2027-01-01|New Year\r2027-12-25|Christmas\r",
    "Holidays 2027,,\nCompany:,Acme,\nExported:,2026-12-01,\n,,\nDate,Weekday,Holiday\n2027-01-01,Fri,New Year\n2027-12-25,Sat,Christmas",
    "2027 holidays\n2027-01-01,New Year\n2027-12-25,Christmas",
    "Holidays,\nNew Year,2027-01-01\nChristmas,2027-12-25",
    "Holiday,2027\nNew Year,1 Jan 2027\nChristmas,25 Dec 2027",
    "\t1\tFriday\tNew Year\tJanuary 1, 2027\n\t2\tSaturday\tChristmas\tDecember 25, 2027",
    '"2027-01-01" , "New Year" \n "2027-12-25", "Christmas"',
    "# ours\ndate,name\n2027-01-01,New Year\n# 2027-05-01,Gone\ndate,name\n2027-12-25,Christmas\n2027-12-25,Christmas",
    "date,is_holiday,name\n2027-01-01,1,New Year\n2027-01-02,0,\n2027-12-25,TRUE,Christmas",
    "date,holiday,note\n2027-01-01,yes,New Year\n2027-01-02,no,\n2027-12-25,yes,Christmas",
    "start,end,name\n2027-01-01,1 Jan 2027,New Year\n2027-12-25,2027-12-25,Christmas",
  ])("%j gives what a clean file does", (text) => {
    expect(read(text)).toEqual(CLEAN);
  });

  test("names keep their commas and quotation marks, and share a day", () => {
    const text = `day,name\n2027-01-18,King, Jr. Day\n2027-02-01,"A ""b"";\nc"\n2027-03-01,The "big" day\n2027-03-01,Other\n2027-04-01`;
    expect(read(text).map(({ name }) => name)).toEqual([
      "King, Jr. Day",
      'A "b"; c',
      'The "big" day / Other',
      null,
    ]);
  });

  test("rows of separators don't count towards the limit on rows", () => {
    expect(daysOf(`2027-01-01,a\n${",,\n".repeat(70_000)}`)).toEqual(["2027-01-01"]);
    expect(() => read("a\n".repeat(70_000))).toThrow("more than 60000 rows");
  });

  test("what is skipped above the table is reported", () => {
    const remarks = [];
    read("Ours\n\nfoo,bar\n2027-01-01,a", { onRemark: (remark) => remarks.push(remark) });
    expect(remarks).toEqual([
      "Line 1 is taken as a heading: 'Ours'",
      "Line 3 is taken as a heading: 'foo, bar'",
    ]);
  });

  test("of two columns of dates, one must be chosen", () => {
    const text = "Name,Date,Observed\nNew Year,2027-01-01,2027-01-01\nChristmas,2027-12-25,2027-12-27";
    expect(() => read(text)).toThrow(/Line 3: Columns 2 and 3 hold different dates.*--date-column/);
    expect(daysOf(text, { dateColumn: "observed" })).toEqual(["2027-01-01", "2027-12-27"]);
    expect(read(text, { dateColumn: "2" })).toEqual(CLEAN);
    expect(() => read(text, { dateColumn: "9" })).toThrow("no column '9'");
  });
});

describe("a bad row", () => {
  const bad = [
    "2027-02-30",
    "2027-13-01",
    "2027-01-0l",
    "2O27-01-01",
    "227-01-01",
    "20270-01-01",
    "2027-01",
    "1/1",
    "Jan 1",
    "1 Janury 2027",
    "1月1日",
    "46388",
    "TBD",
    "#REF!",
    "########",
    "",
    "2027-01-01 09:00",
    "Mon 1 Jan 2027",
    "2027-01-01 - 2027-01-03",
  ];

  test.each(bad)("with the date %j is named by its line, even as the first", (date) => {
    for (const top of ["", "Holidays 2027\n", "date,name\n", "Ours\n\nfoo,bar\n"]) {
      const line = top.split("\n").length;
      expect(() => read(`${top}${date},Bad\n2027-12-25,Good`)).toThrow(`Line ${line}: `);
      expect(() => read(`${top}2027-12-25,Good\n\n${date},Bad`)).toThrow(`Line ${line + 2}: `);
    }
    expect(() => read(`Bad,${date}\nGood,2027-12-25`)).toThrow("Line 1: ");
  });

  test.each([
    ["date,name\nsoon,Bad\n2027-12-25,Good", "Line 2: 'soon' is not a date"],
    ["foo,bar\nsoon,Bad\n2027-12-25,Good", "Line 2: 'soon' is not a date"],
    ["soon,Labour Day\n2027-12-25,Good", "Line 1: 'soon' is not a date"],
    ["soon,Bad,JP\n2027-12-25,Good,JP", "Line 1: 'soon' is not a date"],
    ["1,soon,Bad\n2,2027-12-25,Good", "Line 1: 'soon' is not a date"],
    ["Jan 1, 2027,Bad", "Line 1: 'Jan 1' has no year. If a comma"],
    ["2027-01-01 New Year\n2027-12-25,Good", "Line 1: '2027-01-01 New Year' is not a date"],
    ["Boxing Day,2027-12-26\n2027-01-01,a\n2027-12-25,b", "Line 1: 'Boxing Day' is not a date"],
    ['2027-01-01,"two\nlines"\n2027-02-30,b', "Line 3: There is no day '2027-02-30'"],
    ['2027-01-01,a\n\n2027-01-02,"b\n2027-01-03,c', "Line 3: A quotation mark"],
    ['2027-01-01,"a\n2027-01-02,b\n2027-01-03,"c"', "Line 1: A quotation mark"],
    ["date;name\n46388;a", "Line 2: '46388' is a spreadsheet's number"],
    ["2026-12-31T15:00:00Z,a", "has a time of day"],
    ["day,is_business_day\n2027-01-01,maybe", "Line 2: 'maybe' under 'is business day' is not true or false"],
    ["day,is_business_day\n2027-01-01,yes\n2027-01-01,no", "Line 3: 2027-01-01 is both"],
    ["", "lists no days"],
    ["date,name\n", "lists no days"],
  ])("in %j is explained", (text, message) => {
    expect(() => read(text)).toThrow(message);
  });
});

describe("dates", () => {
  test.each([
    "令和9年1月1日",
    "R9.1.1",
    "２０２７／１／１",
    "2027/1/1(金)",
    "2027年1月1日 金曜日",
    "2027. 1. 1.",
    "1st of January 2027",
    "1er janvier 2027",
    "1. Januar 2027",
    "1 de enero de 2027",
    "01JAN2027",
    "1-Jan-27",
    "Fri, 01 Jan 2027 00:00:00 GMT",
    "'2027-01-01",
    "2027–01–01",
    "01/01/2027",
  ])("%s is New Year's Day", (text) => {
    expect(daysOf(text)).toEqual(["2027-01-01"]);
  });

  test("the order of day and month comes from the file or the option, and is never guessed", () => {
    expect(() => read("01/01/2027\n01.02.2027")).toThrow(
      "Line 2: '01.02.2027' could be 2027-02-01 or 2027-01-02, and no other row settles it. Give --date-order dmy or mdy.",
    );
    expect(() => read("2027-12-31\n01/02/2027")).toThrow("could be");
    expect(() => read("25/12/27")).toThrow("could be 2027-12-25 or 2025-12-27");
    expect(daysOf("01/02/2027\n31/12/2027")).toEqual(["2027-02-01", "2027-12-31"]);
    expect(daysOf("1/2/27\n12/31/27")).toEqual(["2027-01-02", "2027-12-31"]);
    expect(daysOf("01/02/2027", { dateOrder: "mdy" })).toEqual(["2027-01-02"]);
    expect(daysOf("27/1/2", { dateOrder: "ymd" })).toEqual(["2027-01-02"]);
    expect(() => read("31/12/2027\n12/30/2027")).toThrow(
      "Line 2: '12/30/2027' can only be read month first, but '31/12/2027' on line 1 is day first.",
    );
    expect(() => read("31/12/2027", { dateOrder: "mdy" })).toThrow("but --date-order is mdy");
  });
});

describe("properties", () => {
  const SEED = { seed: 7, numRuns: 300 };
  const someDays = fc
    .uniqueArray(fc.integer({ min: 0, max: 20_000 }), { minLength: 1, maxLength: 6 })
    .map((offsets) =>
      offsets.sort((a, b) => a - b).map((days) => DateTime.utc(2000, { locale: "en-US" }).plus({ days })),
    );
  const FORMATS = [
    "yyyy-MM-dd",
    "yyyy/M/d",
    "yyyy.MM.dd",
    "yyyyMMdd",
    "yyyy年M月d日",
    "d MMM yyyy",
    "dd-MMM-yy",
    "MMMM d, yyyy",
    "cccc, MMMM d, yyyy",
    "ccc d MMMM yyyy",
    "dd.MM.yyyy",
    "d/M/yyyy",
    "M/d/yyyy",
    "MM-dd-yyyy",
  ];

  test("any spelling in any layout gives the same days, or is refused as ambiguous", async () => {
    const sheet = fc.record({
      days: someDays,
      format: fc.constantFrom(...FORMATS),
      time: fc.constantFrom("", " 0:00", "T00:00:00.000Z", " 12:00:00 AM", " 00:00:00+09:00"),
      separator: fc.constantFrom(",", ";", "\t"),
      newline: fc.constantFrom("\n", "\r\n", "\r", "\n\n"),
      title: fc.constantFrom("", "\ufeff", "Days off in 2027\n", "2027年 祝日一覧\n\n"),
      header: fc.constantFrom(undefined, ["DATE", "NAME"], ["col1", "col2"]),
      name: fc.constantFrom("Day", "a, b; c", 'The "day"', "元日"),
      isReversed: fc.boolean(),
      quotesAll: fc.boolean(),
    });
    await fc.assert(
      fc.property(
        sheet,
        ({ days, format, time, separator, newline, title, header, name, isReversed, quotesAll }) => {
          const cell = (text) =>
            quotesAll || text.includes(separator) || text.includes('"')
              ? `"${text.replaceAll('"', '""')}"`
              : text;
          const rows = [
            ...(header ? [header] : []),
            ...days.map((day) => [day.toFormat(format) + time, name]),
          ];
          const text =
            title +
            rows.map((row) => (isReversed ? row.toReversed() : row).map(cell).join(separator)).join(newline);
          const dateOrder = /^d+[./]M/.test(format) ? "dmy" : /^M+[-/]d/.test(format) ? "mdy" : undefined;
          const isAmbiguous =
            dateOrder && days.every(({ day }) => day <= 12) && days.some(({ day, month }) => day !== month);
          if (isAmbiguous) expect(() => read(text)).toThrow("--date-order");
          expect(read(text, isAmbiguous ? { dateOrder } : {})).toEqual(
            days.map((day) => ({ day: day.toISODate(), name })),
          );
        },
      ),
      SEED,
    );
  });

  test("an export holds no formula, and is read back as it was", async () => {
    const pieces = fc.constantFrom(
      "=",
      "+",
      "-",
      "@",
      "'",
      '"',
      ";",
      ",",
      "a",
      "b c",
      "日",
      "2027-01-01",
      "#",
    );
    const names = fc.array(fc.string({ unit: pieces, maxLength: 5 }), { minLength: 6, maxLength: 6 });
    await fc.assert(
      fc.property(someDays, names, fc.boolean(), (dates, names, isWorked) => {
        const days = dates.map((date, index) => ({
          day: date.toISODate(),
          name: names[index] || null,
          ...(isWorked && index === 0 && { is_business_day: true }),
        }));
        const file = writeCalendarFile(days);
        expect(file).not.toMatch(/(^[\d-]{10},|;)"*[-=+@]/m);
        expect(read(file)).toEqual(days);
      }),
      SEED,
    );
  });

  test("any text gives days or a message", async () => {
    const pieces = fc.constantFrom(
      "2027-01-01",
      "1/2/27",
      "date",
      "sep=",
      ",",
      ";",
      "\t",
      '"',
      "\n",
      " ",
      "x",
      "1",
    );
    await fc.assert(
      fc.property(fc.string({ unit: pieces, maxLength: 15 }), (text) => {
        let result;
        try {
          result = daysOf(text);
        } catch (error) {
          return void expect(error).toBeInstanceOf(CalendarFileError);
        }
        for (const day of result) expect(day).toMatch(/^\d{4}-\d\d-\d\d$/);
      }),
      SEED,
    );
  });
});
