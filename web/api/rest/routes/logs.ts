import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import type { Db } from "../../../../db/client/connect.ts";
import { object, string, time } from "../layer/fields.ts";
import { flag, integer, optional } from "../layer/inputs.ts";
import { matching, type ParamsOf } from "../layer/paths.ts";
import { column, exists, notFound, page } from "../layer/resource.ts";
import { route, streamed } from "../layer/route.ts";
import { instances } from "../resources/runs.ts";
import { instancePath, mapIndex } from "./instances.ts";

const linesPerPage = 10_000;
const entry = object({ timestamp: time("logged_at"), event: string("line") });

type TryKey = ParamsOf<`${typeof instancePath}{map_index}{try_number}`>;

interface Page {
  lines: string[];
  lastLine: number;
}

async function readPage(db: Db, key: TryKey, afterLine: number): Promise<Page> {
  const { rows } = await sql<{ line_number: number; entry: string }>`
    select line_number, ${sql.raw(entry.shown)}::text as entry from millrace.read_log(
      ${key.dag_id}, ${key.dag_run_id}, ${key.task_id}, ${key.try_number}, ${key.map_index}, ${afterLine}, ${linesPerPage}
    ) order by 1`.execute(db);
  return { lines: rows.map((row) => row.entry), lastLine: rows.at(-1)?.line_number ?? afterLine };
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
    async run({ db, params, query, accept, later }) {
      const key = { ...params, map_index: query.map_index };
      const isOpen = await mayGrow(db, key);
      const first = await readPage(db, key, query.token ?? 0);
      const isNdjson = accept.includes("application/x-ndjson");
      // A header can't name the last line of a stream, so a log that still grows is read a page at a time.
      const goesToEnd = isNdjson ? !isOpen : query.full_content;
      const tokenAfter = ({ lines, lastLine }: Page): string | null =>
        isOpen || lines.length === linesPerPage ? String(lastLine) : null;

      async function* pages(): AsyncGenerator<Page> {
        let current = first;
        yield current;
        while (goesToEnd && current.lines.length === linesPerPage) {
          current = await later((db) => readPage(db, key, current.lastLine));
          yield current;
        }
      }
      async function* asLines(): AsyncGenerator<string> {
        for await (const { lines } of pages()) yield lines.map((line) => `${line}\n`).join("");
      }
      async function* asJson(): AsyncGenerator<string> {
        let last = first;
        yield '{"content":[';
        for await (last of pages())
          yield (last !== first && last.lines.length > 0 ? "," : "") + last.lines.join(",");
        yield `],"continuation_token":${JSON.stringify(tokenAfter(last))}}`;
      }

      if (!isNdjson) return streamed(asJson(), "application/json");
      return streamed(
        asLines(),
        "application/x-ndjson",
        isOpen ? { "Airflow-Continuation-Token": String(first.lastLine) } : {},
      );
    },
  }),
];
