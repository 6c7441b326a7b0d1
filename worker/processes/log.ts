import { DateTime } from "luxon";
import { type Logger, pino } from "pino";

export type { Logger };

/** The log of Millrace's own processes, on stderr, a line for each event. */
export function createLogger(level: string): Logger {
  const write = (json: string): void => {
    const { level: label, time, msg, err, ...fields } = JSON.parse(json) as Record<string, unknown>;
    const cause = err ? [`: ${(err as Error).message}`] : [];
    const details = Object.entries(fields).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
    const when = DateTime.fromMillis(time as number).toFormat("yyyy-MM-dd HH:mm:ss");
    process.stderr.write(`${when} ${String(label).padEnd(5)} ${[msg, ...cause, ...details].join("")}\n`);
  };
  return pino({ level, base: undefined, formatters: { level: (label) => ({ level: label }) } }, { write });
}
