import { expect, test } from "vitest";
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
