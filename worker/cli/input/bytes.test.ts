import { symlinkSync } from "node:fs";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { useInstallation } from "../../test-support/installation.ts";
import { millraceIn } from "../test-support/millrace.ts";
import { readBytes } from "./bytes.ts";

const site = useInstallation({ scheduler: false, worker: false });
const { ok, fails } = millraceIn(site);
const refusal = "larger than 64 MiB";
const largest = Buffer.alloc(64 * 2 ** 20);

test("an input of exactly the limit is read, and one byte more is not", async () => {
  expect((await readBytes(Readable.from([largest]))).length).toBe(largest.length);
  await expect(readBytes(Readable.from([largest, Buffer.alloc(1)]))).rejects.toThrow(refusal);
});

test("each import refuses a file that never ends, and names it", async () => {
  symlinkSync("/dev/zero", site.path("endless.json"));
  for (const command of ["pools import", "users import", "variables import", "calendars import office"])
    expect(await fails(`${command} endless.json`)).toMatch(new RegExp(`endless.json.*${refusal}`));
});

test("too much on stdin is refused", async () => {
  await site.rows(`select millrace.import_calendar('spare', '[{"day": "2090-01-02"}]')`);
  const input = Buffer.concat([largest, Buffer.alloc(1)]);
  for (const command of [
    "variables set large --stdin",
    "calendars import office -",
    "users create -u large -r Public",
    "calendars delete spare",
  ])
    expect(await fails(command, 1, { input })).toContain(refusal);
});

test.each([
  ["Latin-1", Buffer.from("café au lait\n", "latin1")],
  ["UTF-16", Buffer.from("two words\n", "utf16le")],
])("a value or a password in %s is refused, and nothing is stored", async (_encoding, input) => {
  for (const command of ["variables set drink --stdin", "users create -u drinker -r Public"])
    expect(await fails(command, 1, { input })).toContain("not text in UTF-8");
  expect(await site.rows("select from millrace.variables union all select from millrace.users")).toEqual([]);
});

test("a value in UTF-8 loses only its byte order mark and its last line break", async () => {
  await ok("variables set kept --stdin", { input: "\uFEFFcafé\n\uFFFD\r\n" });
  expect(await site.value("select value from millrace.variables where key = 'kept'")).toBe("café\n\uFFFD");
});
