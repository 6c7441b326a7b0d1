import { setTimeout as sleep } from "node:timers/promises";
import { harmless } from "./harmless.ts";
import { remark } from "./streams.ts";

const BAR_WIDTH = 30;
const POLL_MS = 100;
/** A slow query is asked less often, so that watching takes little from the work. */
const REST_PER_QUERY_TIME = 5;
const STALL_MS = 3000;

export interface Progress {
  lines: string[];
  hasEnded: boolean;
}

export function progressBar(done: number, total: number): string {
  const filled = total === 0 ? 0 : Math.floor((BAR_WIDTH * done) / total);
  return `[${"#".repeat(filled).padEnd(BAR_WIDTH, "-")}] ${done}/${total}`;
}

/** A terminal gets the lines redrawn in place, and a file each line when it changes. */
async function openDisplay(): Promise<{ draw(lines: string[]): void; close(): void }> {
  if (process.stderr.isTTY) {
    const update = (await import("log-update")).createLogUpdate(process.stderr);
    return { draw: (lines) => update(lines.map(harmless).join("\n")), close: () => update.done() };
  }
  let shown = new Set<string>();
  return {
    draw(lines) {
      lines.filter((line) => !shown.has(line)).forEach(remark);
      shown = new Set(lines);
    },
    close: () => undefined,
  };
}

/** Shows progress on stderr until it ends. While nothing moves, it also shows what `findHoldUps` says. */
export async function showProgress<Seen extends Progress>(
  look: () => Promise<Seen>,
  findHoldUps: () => Promise<string[]>,
): Promise<Seen> {
  const display = await openDisplay();
  let last = { text: "", since: 0 };
  try {
    for (;;) {
      const start = performance.now();
      const seen = await look();
      const text = seen.lines.join("\n");
      if (text !== last.text) last = { text, since: start };
      display.draw([...seen.lines, ...(start - last.since > STALL_MS ? await findHoldUps() : [])]);
      if (seen.hasEnded) return seen;
      await sleep(Math.max(POLL_MS, (performance.now() - start) * REST_PER_QUERY_TIME));
    }
  } finally {
    display.close();
  }
}
