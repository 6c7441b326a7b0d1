import { createSocket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { MonitoringSettings } from "../../../db/client/monitoring-settings.ts";

/** Fits in one Ethernet frame. */
const LARGEST_PACKET_BYTES = 1432;

export interface Tallied {
  name: string;
  kind: "counter" | "gauge" | "timer";
  dotted_names: string[];
  labels: Record<string, string>;
  /** For a gauge, its value. */
  count: number;
  /** Of a timer's `count` values, in seconds: all, or some chosen at random. */
  samples: number[];
}

/** An id can't end a line, start a tag or set a type. */
const plain = (text: string): string => text.replace(/[^\p{L}\p{N}_.-]/gu, "_");

export function statsdLines(
  rows: Tallied[],
  prefix: string,
  format: MonitoringSettings["statsdFormat"],
): string[] {
  const timings: string[] = [];
  // A name that leaves out a label stands for the sum over it.
  const sums = new Map<string, [name: string, ending: string, total: number]>();
  for (const { name, kind, dotted_names, labels, count, samples } of rows) {
    const pairs = Object.entries(labels).map(([label, value]) => `${label}:${plain(value)}`);
    const tags = format === "datadog" && pairs.length > 0 ? `|#${pairs.join(",")}` : "";
    for (const pattern of format === "datadog" ? [name] : dotted_names) {
      const full = `${prefix}.${pattern.replace(/\{(\w+)\}/g, (_all, label: string) => plain(labels[label] ?? ""))}`;
      if (kind === "timer") {
        const rate = samples.length < count ? `|@${(samples.length / count).toFixed(6)}` : "";
        timings.push(...samples.map((seconds) => `${full}:${Math.round(seconds * 1000)}|ms${rate}${tags}`));
      } else {
        const ending = `|${kind === "gauge" ? "g" : "c"}${tags}`;
        sums.set(full + ending, [full, ending, count + (sums.get(full + ending)?.[2] ?? 0)]);
      }
    }
  }
  return [...[...sums.values()].map(([name, ending, total]) => `${name}:${total}${ending}`), ...timings];
}

function* packetsOf(lines: string[]): Generator<string> {
  let packet = "";
  for (const line of lines) {
    if (packet && Buffer.byteLength(packet + line) >= LARGEST_PACKET_BYTES) {
      yield packet;
      packet = "";
    }
    packet += packet ? `\n${line}` : line;
  }
  yield packet;
}

export async function sendLines(
  lines: string[],
  { host, port }: { host: string; port: number },
): Promise<void> {
  // StatsD servers listen on IPv4 unless told otherwise.
  const { address, family } = await lookup(host, { order: "ipv4first" });
  const socket = createSocket(family === 6 ? "udp6" : "udp4");
  const send = promisify<string, number, string, number>(socket.send.bind(socket));
  try {
    for (const packet of packetsOf(lines)) {
      await send(packet, port, address);
      // A burst would overflow the receiver's buffer.
      await sleep(1);
    }
  } finally {
    socket.close();
  }
}
