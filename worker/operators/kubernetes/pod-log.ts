import type { KubernetesHook, PodName } from "./hook.ts";

/** Where a log has been read up to: the last whole line's time, how many had that time, and how much of the next. */
export interface LogPosition {
  time: string;
  count: number;
  bytes: number;
}

const NEWLINE = 10;
const SPACE = 32;
const STAMP = /^(\d{4}-[\d-]+T[\d:]+)(?:\.(\d+))?(Z|[-+][\d:]+)$/;
const LONGEST_STAMP = 40;

/** In UTC with nine decimals, so that times compare as text. */
function comparable(stamp: string): string | undefined {
  const [, seconds, fraction = "", zone] = STAMP.exec(stamp) ?? [];
  return seconds && `${new Date(seconds + zone).toISOString().slice(0, 19)}.${fraction.padEnd(9, "0")}Z`;
}

/**
 * Copies what a container has written after `position` to the task's log, and moves the position on. The API resumes
 * only at whole seconds, so lines that were seen are known by their times. No line is held whole, however long.
 */
export async function copyLog(
  hook: KubernetesHook,
  pod: PodName & { container: string },
  position: LogPosition,
  follow: boolean,
  signal: AbortSignal,
): Promise<void> {
  const seen = { ...position };
  const since = seen.time && { sinceTime: `${seen.time.slice(0, 19)}Z` };
  const query = { container: pod.container, timestamps: "true", follow: String(follow), ...since };
  let isCatchingUp = seen.time !== "";
  let time = "";
  /** The start of a line whose stamp isn't whole yet. Undefined inside a line. */
  let head: Buffer | undefined = Buffer.alloc(0);

  /** Returns what is new in this piece of the current line. */
  function advance(piece: Buffer, endsLine: boolean): Buffer {
    const fresh = piece.subarray(seen.bytes);
    seen.bytes = endsLine ? 0 : Math.max(0, seen.bytes - piece.length);
    position.bytes = endsLine ? 0 : position.bytes + fresh.length;
    // The two streams are stamped apart, so a line can be a little older than the one before it.
    if (endsLine && time >= position.time)
      Object.assign(position, { time, count: time === position.time ? position.count + 1 : 1 });
    return fresh;
  }

  for await (let chunk of (await hook.openLog(pod, query, signal)) as AsyncIterable<Buffer>) {
    const kept: Buffer[] = [];
    if (head?.length) chunk = Buffer.concat([head, chunk]);
    while (chunk.length > 0) {
      if (head) {
        const stampEnd = chunk.subarray(0, LONGEST_STAMP).indexOf(SPACE);
        if (stampEnd < 0 && chunk.length < LONGEST_STAMP) break;
        time = comparable(chunk.toString("latin1", 0, stampEnd)) ?? "";
        isCatchingUp &&= time < seen.time || (time === seen.time && seen.count-- > 0);
        chunk = chunk.subarray(time ? stampEnd + 1 : 0);
      }
      const lineEnd = chunk.indexOf(NEWLINE) + 1;
      if (!isCatchingUp) kept.push(advance(chunk.subarray(0, lineEnd || undefined), lineEnd > 0));
      chunk = chunk.subarray(lineEnd || chunk.length);
      head = lineEnd > 0 ? chunk : undefined;
    }
    head &&= chunk;
    process.stdout.write(Buffer.concat(kept));
  }
}
