import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rounds } from "../../db/test-support/fuzz.ts";
import { LogBuffer, logLimits } from "./log-buffer.ts";

function logOf(writes: Iterable<Buffer>) {
  const lines: string[] = [];
  const buffer = new LogBuffer(1, (chunk) => {
    expect(chunk.firstLine).toBe(lines.length + 1);
    for (const line of chunk.lines.split("\n")) lines.push(line);
    expect(chunk.firstLine + chunk.times.length).toBe(lines.length + 1);
  });
  for (const bytes of writes) buffer.write(bytes);
  buffer.end();
  return lines;
}

test("the lines are the same however the bytes were split into writes", () => {
  const bytes = Buffer.from("日本語\r\n\n🙂 nul\0\nlast");
  for (let size = 1; size <= bytes.length; size++) {
    const writes = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
      bytes.subarray(n * size, (n + 1) * size),
    );
    expect(logOf(writes)).toEqual(["日本語", "", "🙂 nul\uFFFD", "last"]);
  }
});

test("any bytes give the same lines in any writes, and lose nothing but their line ends", async () => {
  const part = fc.constantFrom("a", "\n", "\r", "\r\n", "\0", "\xf0\x9f", "\x99\x82", -2, -1, 0);
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 8 }), (parts) => {
      // A number stands for a text that is so much longer than a full line.
      const writes = parts.map((one) =>
        typeof one === "string" ? Buffer.from(one, "latin1") : Buffer.alloc(logLimits.lineLength + one, "x"),
      );
      const whole = Buffer.concat(writes);
      const lines = logOf(writes);
      const brief = (text: string) => text.replace(/x+/g, (run) => `x${run.length}`);
      expect(lines.map(brief)).toEqual(logOf([whole]).map(brief));
      expect(brief(lines.join(""))).toBe(
        brief(
          whole
            .toString()
            .replace(/\r?\n|\r$/g, "")
            .replaceAll("\0", "\uFFFD"),
        ),
      );
    }),
    rounds(100),
  );
});

test("a long line is broken between characters", () => {
  const line = `a${"🙂".repeat(logLimits.lineLength)}`;
  const pieces = logOf([Buffer.from(line)]);
  expect(pieces.map((piece) => piece.length)).toEqual([65_535, 65_536, 2]);
  expect(pieces.join("")).toBe(line);
});

test("exactly a million lines are kept, and then the end", () => {
  const lines = logOf([...Array(40).fill(Buffer.from("y\n".repeat(30_001))), Buffer.from("end")]);
  expect(lines.findIndex((line) => line !== "y")).toBe(logLimits.lines);
  expect(lines[logLimits.lines + 1]).toBe(
    `[millrace] ${200_040 * 2 + 3 - logLimits.tailBytes} bytes were left out.`,
  );
  expect(lines.at(-1)).toBe("end");
});
