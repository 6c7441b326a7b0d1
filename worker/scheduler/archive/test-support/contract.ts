// What holds for every kind of archive.
import { expect } from "vitest";
import { type LogPage, readLog } from "../../../../db/client/read-log.ts";
import type { Installation, Run } from "../../../test-support/installation.ts";
import { archiveLogs } from "../archiver.ts";
import { archiveReader } from "../reader.ts";

export const CHATTY = `for (const id of ["chatty", "other"]) dag(id, {}, () => {
  task("talk", () => {
    const { lines = 3 } = context().conf;
    console.log('2021-02-27\\n\\n世界 "\\\\ \\u2028 \\u001b[31m');
    for (let n = 3; n < lines; n += 100) console.log(Array.from({ length: 100 }, (_, i) => String(n + i).padStart(30, "-")).join("\\n"));
  })();
});`;

export function archiveTools(millrace: Installation, logArchive: string) {
  return {
    archive: (changes: object = {}) =>
      archiveLogs(
        millrace.db,
        { ...millrace.settings, logArchive, ...changes },
        new AbortController().signal,
      ),
    read: (run: Run, page: Partial<LogPage> = {}) =>
      readLog(
        { ...run, taskId: "talk", mapIndex: -1, tryNumber: 1, afterLine: 0, maxLines: 100_000, ...page },
        (text, values) => millrace.rows(text, values),
        archiveReader(millrace.settings),
      ),
  };
}

/** `countStored` counts the archive's objects or documents. */
export async function checkRoundTrip(
  millrace: Installation,
  logArchive: string,
  countStored: () => Promise<number>,
) {
  const { archive, read } = archiveTools(millrace, logArchive);
  const run = { dagId: "chatty", runId: "../a b/%2F?#日本" };
  await millrace.value("select millrace.trigger_dag($1, $2, $3)", [run.dagId, { lines: 12_003 }, run.runId]);
  await millrace.ended(run);
  const before = await read(run);
  expect(before).toHaveLength(12_003);

  await Promise.all([archive(), archive()]);
  expect(await millrace.log(run, "talk")).toEqual([]);
  expect(await countStored()).toBeGreaterThan(1);
  expect(await read(run)).toEqual(before);
  const edge = await millrace.value("select min(last_line) from millrace_engine.log_parts");
  for (const [afterLine, maxLines] of [
    [edge - 1, 1],
    [edge - 1, 2],
    [edge, 5],
    [12_000, 10],
    [12_003, 10],
  ])
    expect(await read(run, { afterLine, maxLines })).toEqual(before.slice(afterLine, afterLine + maxLines));

  await millrace.value("select millrace.delete_run($1, $2)", [run.dagId, run.runId]);
  await archive({ logArchive: undefined });
  expect(await countStored()).toBe(0);
  expect(await millrace.rows("select from millrace_engine.log_parts")).toEqual([]);
}
