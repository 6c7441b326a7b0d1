// Uses only the document APIs, which OpenSearch shares. Elastic's own client refuses to talk to that.
import type { LogPart } from "../../../db/client/read-log.ts";
import { connectionError } from "../../sdk/integration.ts";
import type { Connection } from "../../sdk/secrets.ts";
import { fromRecord, type LogRecord, type LogStore, toRecord } from "./store.ts";

const TIMEOUT_MS = 60_000;
const LINES_PER_REQUEST = 5000;
/** Left to guess, the index would take a first message or run id that looks like a date for one, and refuse the rest. */
const MAPPINGS = {
  properties: {
    "@timestamp": { type: "date" },
    message: { type: "text" },
    ...Object.fromEntries(
      ["log_id", "dag_id", "run_id", "task_id"].map((name) => [name, { type: "keyword" }]),
    ),
    ...Object.fromEntries(["offset", "map_index", "try_number"].map((name) => [name, { type: "integer" }])),
  },
};

interface Result {
  error?: { type: string; reason?: string };
  _source?: LogRecord;
}

interface Reply extends Result {
  items?: Record<string, Result>[];
  docs?: Result[];
}

function addressOf({ host, port, schema }: Connection): string {
  const url = new URL(host?.includes("://") ? host : `${schema === "http" ? "http" : "https"}://${host}`);
  // fetch would refuse it too, but would quote the password.
  if (url.username || url.password) throw new Error("its host holds a login. Use the fields for that.");
  if (port !== null) url.port = String(port);
  return url.href.replace(/\/+$/, "");
}

function authorizationOf({ login, password, extra }: Connection): Record<string, string> {
  if (typeof extra.api_key === "string") return { Authorization: `ApiKey ${extra.api_key}` };
  return login
    ? { Authorization: `Basic ${Buffer.from(`${login}:${password ?? ""}`).toString("base64")}` }
    : {};
}

function* batchesOf<Item>(items: Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += LINES_PER_REQUEST)
    yield items.slice(start, start + LINES_PER_REQUEST);
}

const idOf = ({ id }: LogPart, lineNumber: number): string => `${id}-${lineNumber}`;
const idsOf = (part: LogPart): string[] =>
  Array.from({ length: part.lastLine - part.firstLine + 1 }, (_, index) =>
    idOf(part, part.firstLine + index),
  );

/** A document for each line, whose id is known, so that sending twice stores it once and reading needs no refresh. */
export function elasticsearchStore(connection: Connection, signal?: AbortSignal): LogStore {
  const preparing = new Map<string, Promise<unknown>>();

  /** An error of the type `harmless` counts as done. */
  async function request(part: LogPart, endpoint: string, body: object[], harmless?: string): Promise<Reply> {
    const [method, path = ""] = endpoint.split(" ");
    const index = new URL(part.url).host;
    try {
      const response = await fetch(`${addressOf(connection)}/${index}${path}`, {
        method,
        headers: {
          ...authorizationOf(connection),
          "Content-Type": `application/${path === "/_bulk" ? "x-nd" : ""}json`,
        },
        body: body.length > 0 ? body.map((one) => `${JSON.stringify(one)}\n`).join("") : undefined,
        signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
      });
      const reply = (await response.json().catch(() => ({}))) as Reply;
      // A batch is answered with 200, whatever became of its items.
      const results = [
        reply,
        ...(reply.docs ?? []),
        ...(reply.items ?? []).flatMap((item) => Object.values(item)),
      ];
      const { error } = results.find((result) => result.error && result.error.type !== harmless) ?? {};
      if (error?.type) throw new Error(`${error.type}: ${error.reason}`);
      if (error || (!response.ok && !reply.error))
        throw new Error(`HTTP ${response.status} ${response.statusText}`);
      return reply;
    } catch (error) {
      throw connectionError(connection.connId, `use the index "${index}"`, error);
    }
  }

  async function createIndex(part: LogPart): Promise<void> {
    const { error } = await request(part, "GET /_count", [], "index_not_found_exception");
    if (error) await request(part, "PUT", [{ mappings: MAPPINGS }], "resource_already_exists_exception");
  }

  return {
    async write(part, { source, lines }) {
      if (!preparing.has(part.url)) preparing.set(part.url, createIndex(part));
      await preparing.get(part.url);
      const log_id = [source.dag_id, source.task_id, source.run_id, source.map_index, source.try_number].join(
        "-",
      );
      for (const batch of batchesOf(lines)) {
        const body = batch.flatMap((line) => [
          { index: { _id: idOf(part, line.lineNumber) } },
          { ...toRecord(line), ...source, log_id },
        ]);
        await request(part, "POST /_bulk", body);
      }
    },
    async read(part) {
      const docs: Result[] = [];
      for (const ids of batchesOf(idsOf(part)))
        docs.push(...((await request(part, "POST /_mget", [{ ids }])).docs ?? []));
      return docs.flatMap(({ _source }) => (_source ? fromRecord(_source) : []));
    },
    async remove(part) {
      for (const batch of batchesOf(idsOf(part).map((_id) => ({ delete: { _id } }))))
        await request(part, "POST /_bulk", batch, "index_not_found_exception");
    },
  };
}
