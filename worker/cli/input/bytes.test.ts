import { symlinkSync } from "node:fs";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { useInstallation } from "../../test-support/installation.ts";
import { millraceIn } from "../test-support/millrace.ts";
import { readBytes } from "./bytes.ts";

const site = useInstallation({ scheduler: false, worker: false });
const { fails } = millraceIn(site);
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
  const input = Buffer.concat([largest, Buffer.alloc(1)]);
  for (const command of ["variables set large --stdin", "calendars import office -"])
    expect(await fails(command, 1, { input })).toContain(refusal);
});
