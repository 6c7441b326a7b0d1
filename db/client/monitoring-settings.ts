// The settings for logs, metrics and retention, which only the long-running commands read.
import type { Definition } from "./settings.ts";

export interface MonitoringSettings {
  logFormat: "text" | "json";
  statsd: { host: string; port: number } | undefined;
  statsdPrefix: string;
  statsdFormat: "plain" | "datadog";
  /** Has no trailing slash. */
  logArchive: string | undefined;
  /** Undefined: the usual one for the store. */
  logArchiveConnId: string | undefined;
  logArchiveAfterSeconds: number;
  logArchiveOnDelete: "delete" | "keep";
  /** Undefined: history is kept for ever. */
  retentionDays: number | undefined;
}

const STATSD_PORT = 8125;

function oneOf<Word extends string>(name: string, ...words: [Word, ...Word[]]): Definition<Word> {
  function parse(text: string): Word {
    const word = words.find((known) => known === text.toLowerCase());
    if (word) return word;
    throw new Error(`must be ${words.join(" or ")}, not "${text}".`);
  }
  return { name, fallback: words[0], parse };
}

function parseStatsd(text: string): MonitoringSettings["statsd"] {
  if (text === "") return undefined;
  const url = URL.parse(`udp://${text.replace(/^udp:\/\//i, "")}`);
  if (url?.hostname && url.port !== "0" && /^\/?$/.test(url.pathname))
    return { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port || STATSD_PORT) };
  throw new Error(`must be a host and a UDP port, such as localhost:${STATSD_PORT}, not "${text}".`);
}

function parsePrefix(text: string): string {
  if (/^[\w.-]+$/.test(text)) return text.replace(/\.+$/, "");
  throw new Error(`may have only letters, digits, dots, dashes and underscores, unlike "${text}".`);
}

function parseArchive(text: string): string | undefined {
  if (text === "") return undefined;
  const url = text.replace(/\/+$/, "").replace(/^\w+/, (scheme) => scheme.toLowerCase());
  if (/^((s3|gs):\/\/[\w.-]+(\/[^/]+)*|elasticsearch:\/\/[a-z\d][a-z\d_.-]*)$/.test(url)) return url;
  throw new Error("must look like s3://bucket/folder, gs://bucket/folder or elasticsearch://index-name.");
}

function parseDelay(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new Error(`must be a whole number of seconds, not "${text}".`);
}

function parseRetention(text: string): number | undefined {
  if (text === "") return undefined;
  if (/^\d{1,5}(\.\d+)?$/.test(text) && Number(text) > 0) return Number(text);
  throw new Error(`must be a number of days above 0, not "${text}". To keep all history, leave it unset.`);
}

export const MONITORING: { [Key in keyof MonitoringSettings]: Definition<MonitoringSettings[Key]> } = {
  logFormat: oneOf("MILLRACE_LOG_FORMAT", "text", "json"),
  statsd: { name: "MILLRACE_STATSD", fallback: "", parse: parseStatsd },
  statsdPrefix: { name: "MILLRACE_STATSD_PREFIX", fallback: "airflow", parse: parsePrefix },
  statsdFormat: oneOf("MILLRACE_STATSD_FORMAT", "plain", "datadog"),
  logArchive: { name: "MILLRACE_LOG_ARCHIVE", fallback: "", parse: parseArchive },
  logArchiveConnId: {
    name: "MILLRACE_LOG_ARCHIVE_CONN_ID",
    fallback: "",
    parse: (text) => text || undefined,
  },
  logArchiveAfterSeconds: { name: "MILLRACE_LOG_ARCHIVE_AFTER_SECONDS", fallback: "3600", parse: parseDelay },
  logArchiveOnDelete: oneOf("MILLRACE_LOG_ARCHIVE_ON_DELETE", "delete", "keep"),
  retentionDays: { name: "MILLRACE_RETENTION_DAYS", fallback: "", parse: parseRetention },
};
