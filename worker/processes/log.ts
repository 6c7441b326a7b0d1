import { hostname } from "node:os";
import { DateTime } from "luxon";
import { destination, type Logger, pino, stdTimeFunctions } from "pino";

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

/** An error's other fields can hold a query's values or a request's credentials. */
function describe(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name: type, message, code, stack } = error as NodeJS.ErrnoException;
  return { type, message, code, stack };
}

/** The same as lines of JSON, on stderr or appended to a file. */
export function createJsonLogger(level: string, service: string, file?: string): Logger {
  return pino(
    {
      level,
      base: { service, hostname: hostname(), pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describe },
    },
    file ? destination({ dest: file, mkdir: true, sync: true, mode: 0o600 }) : process.stderr,
  );
}
