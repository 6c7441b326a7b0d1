import { isUtf8 } from "node:buffer";
import { readBytes } from "./bytes.ts";

export const NOT_UTF8 = "The input is not text in UTF-8. Nothing was changed.";

function textOf(bytes: Buffer): string {
  // UTF-16 without a byte order mark passes for UTF-8 with many NULs.
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(NOT_UTF8);
  return new TextDecoder().decode(bytes).replace(/\r?\n$/, "");
}

async function* firstLine(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of stream) {
    const end = chunk.indexOf("\n") + 1;
    yield end ? chunk.subarray(0, end) : chunk;
    if (end) return;
  }
}

/** All of it, without its last line break. */
export async function readStdin(): Promise<string> {
  return textOf(await readBytes(process.stdin));
}

/** It doesn't wait for the input to end, and closes it. */
export async function readStdinLine(): Promise<string> {
  return textOf(await readBytes(firstLine(process.stdin))).replace(/\r$/, "");
}
