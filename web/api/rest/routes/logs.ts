import { z } from "@hono/zod-openapi";
import { CompiledQuery, sql } from "kysely";
import type { Db } from "../../../../db/client/connect.ts";
import { readLog } from "../../../../db/client/read-log.ts";
import { object, string, time } from "../layer/fields.ts";
import { flag, integer, optional } from "../layer/inputs.ts";
import { matching, type ParamsOf } from "../layer/paths.ts";
import { column, exists, notFound, page } from "../layer/resource.ts";
import { type Request, route, streamed } from "../layer/route.ts";
import { instances } from "../resources/runs.ts";
import { instancePath, mapIndex } from "./instances.ts";

const linesPerPage = 10_000;
const entry = object({ timestamp: time("logged_at"), event: string("line") });

type TryKey = ParamsOf<`${typeof instancePath}{map_index}{try_number}`>;

interface Page {
  lines: string[];
  lastLine: number;
}

async function readPage(
  { later, context }: Pick<Request, "later" | "context">,
  key: TryKey,
  afterLine: number,
): Promise<Page> {
  const {
    dag_id: dagId,
    dag_run_id: runId,
    task_id: taskId,
    map_index: mapIndex,
    try_number: tryNumber,
  } = key;
  const lines = await readLog(
    { dagId, runId, taskId, mapIndex, tryNumber, afterLine, maxLines: linesPerPage },
    (text, values) => later(async (db) => (await db.executeQuery(CompiledQuery.raw(text, values))).rows),
    context.readArchive,
  );
  return {
    lines: lines.map(({ loggedAt, line }) =>
      JSON.stringify({ timestamp: loggedAt.replace(".000000", ""), event: line }),
    ),
    lastLine: lines.at(-1)?.lineNumber ?? afterLine,
  };
}

/** Asked before the lines are read, so that none can arrive unseen between the two. */
async function mayGrow(db: Db, key: TryKey): Promise<boolean> {
  const { try_number, ...instance } = key;
  const [isCurrent] = await column<boolean>(
    db,
    sql`select x.worker_id is not null and x.end_date is null
      ${page(instances, matching(key), {})}`,
  );
  if (isCurrent === undefined && !(await exists(db, "millrace.task_tries", key))) {
    throw notFound(`try ${try_number} of a task instance`, instance);
  }
  return isCurrent ?? false;
}

export const logRoutes = [
  route(`GET ${instancePath}/logs/{try_number}`, {
    id: "get_log",
    summary: "Read a try's log. While there may be more, pass the continuation token back as token",
    query: {
      ...mapIndex,
      full_content: flag.default(false),
      token: optional(integer).openapi({ type: "string" }),
    },
    reply: z.strictObject({ content: z.array(entry.schema), continuation_token: z.string().nullable() }),
    types: ["application/json", "application/x-ndjson"],
    async run({ db, params, query, accept, later, context }) {
      const key = { ...params, map_index: query.map_index };
      const isOpen = await mayGrow(db, key);
      const isNdjson = accept.includes("application/x-ndjson");
      // A header can't name the last line of a stream, so a log that still grows is read a page at a time.
      const goesToEnd = isNdjson ? !isOpen : query.full_content;
      const tokenAfter = ({ lines, lastLine }: Page): string | null =>
        isOpen || lines.length === linesPerPage ? String(lastLine) : null;

      async function* pages(first: Page): AsyncGenerator<Page> {
        let current = first;
        yield current;
        while (goesToEnd && current.lines.length === linesPerPage) {
          current = await readPage({ later, context }, key, current.lastLine);
          yield current;
        }
      }
      async function* asLines(first: Page): AsyncGenerator<string> {
        for await (const { lines } of pages(first)) yield lines.map((line) => `${line}\n`).join("");
      }
      async function* asJson(first: Page): AsyncGenerator<string> {
        let last = first;
        yield '{"content":[';
        for await (last of pages(first))
          yield (last !== first && last.lines.length > 0 ? "," : "") + last.lines.join(",");
        yield `],"continuation_token":${JSON.stringify(tokenAfter(last))}}`;
      }

      // After this transaction, so that a slow archive holds no connection.
      return async () => {
        const first = await readPage({ later, context }, key, query.token ?? 0);
        if (!isNdjson) return streamed(asJson(first), "application/json");
        return streamed(
          asLines(first),
          "application/x-ndjson",
          isOpen ? { "Airflow-Continuation-Token": String(first.lastLine) } : {},
        );
      };
    },
  }),
];
