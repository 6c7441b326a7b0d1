import { createReadStream } from "node:fs";

/** No format's own limit is higher. Those that are lower are checked where the format is read. */
const MOST_MIB = 64;

/** All of a file or a stream. It counts as it reads, since a pipe or a device has no size to ask for. */
export async function readBytes(source: string | AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const stream: AsyncIterable<Buffer> = typeof source === "string" ? createReadStream(source) : source;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MOST_MIB * 2 ** 20)
      throw new Error(`The input is larger than ${MOST_MIB} MiB, which is the most that any command reads.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
