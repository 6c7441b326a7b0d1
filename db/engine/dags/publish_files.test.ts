import * as fc from "fast-check";
import { expect, test } from "vitest";
import { dag, task } from "../../../worker/index.ts";
import { compileDag } from "../../../worker/sdk/compile/index.ts";
import { collectDags } from "../../../worker/sdk/registry.ts";
import { useDatabase } from "../../test-support/database.ts";

const database = useDatabase();

/** Publishes one file of chains in a transaction that is rolled back, and says what that did to the tables. */
async function publishChains(dagCount: number, length: number) {
  const definitions = await collectDags(async () => {
    for (let d = 0; d < dagCount; d++) {
      dag(`d${d}`, { schedule: "@daily", maxActiveTasks: 4 }, () => {
        let last = task("t0", () => 0)();
        for (let n = 1; n < length; n++)
          last = task(`t${n}`, (x: number) => x, { maxActiveTisPerDag: 1 })(last);
      });
    }
  });
  const dags = definitions.map((definition) => ({ dagId: definition.dagId, graph: compileDag(definition) }));
  const changes = [{ filename: "a.ts", reading: { dagIds: dags.map(({ dagId }) => dagId) }, dags }];
  const session = await database.session();
  await session.query("begin");
  await session.query("select millrace_engine.publish_files('host', '/dags', $1, false)", [
    JSON.stringify(changes),
  ]);
  const { rows } = await session.query(`
    select sum(seq_tup_read + idx_tup_fetch)::int as "rowsRead",
      sum(n_tup_ins) filter (where relname = 'tasks')::int as tasks,
      sum(n_tup_ins) filter (where relname = 'edges')::int as edges
    from pg_stat_xact_user_tables`);
  await session.query("rollback");
  return rows[0];
}

test.each([
  [1, 10_000],
  [500, 2],
])(
  "publishing %i DAGs of %i tasks reads a bounded number of rows for each task",
  async (dagCount, length) => {
    const { rowsRead, tasks, edges } = await publishChains(dagCount, length);

    expect({ tasks, edges }).toEqual({ tasks: dagCount * length, edges: dagCount * (length - 1) });
    expect(rowsRead).toBeLessThan(30 * tasks);
  },
);

test("after any edits, each DAG id is held by a file that defines it, and its rivals have errors", async () => {
  const [definition] = await collectDags(async () => dag("template", {}, () => void task("t", () => 1)()));
  const graph = compileDag(definition!);
  const session = await database.session();
  const select = async (text: string) => (await session.query({ text, rowMode: "array" })).rows;
  const folder = new Map<string, string[]>();
  const publish = (filenames: string[]) => {
    const changes = filenames.map((filename) => {
      const dagIds = folder.get(filename);
      const dags = dagIds?.map((dagId) => ({ dagId, graphHash: filename, graph: { ...graph, dagId } }));
      return { filename, reading: dagIds && { dagIds }, dags };
    });
    return session.query("select millrace_engine.publish_files('h', '/d', $1, false)", [
      JSON.stringify(changes),
    ]);
  };
  const edits = fc.dictionary(
    fc.constantFrom("a.ts", "b.ts", "c.ts"),
    fc.option(fc.subarray(["x", "y", "z"])),
  );

  await fc.assert(
    fc.asyncProperty(fc.array(edits, { maxLength: 6 }), async (history) => {
      await session.query("rollback; begin");
      folder.clear();
      for (const edit of history) {
        for (const [filename, dagIds] of Object.entries(edit)) {
          if (dagIds) folder.set(filename, dagIds);
          else folder.delete(filename);
        }
        await publish(Object.keys(edit));
        await publish((await select("select unnest(millrace_engine.files_to_reload('h', '/d'))")).flat());

        const holders = new Map(
          (await select("select dag_id, filename from millrace.dags where not is_removed")) as [
            string,
            string,
          ][],
        );
        const rivals = [...folder].filter(([filename, ids]) =>
          ids.some((id) => holders.get(id) !== filename),
        );
        expect(new Set(holders.keys())).toEqual(new Set([...folder.values()].flat()));
        for (const [dagId, filename] of holders) expect(folder.get(filename)).toContain(dagId);
        expect(new Set((await select("select filename from millrace.import_errors")).flat())).toEqual(
          new Set(rivals.map(([filename]) => filename)),
        );
      }
    }),
    { seed: 1, numRuns: 40 },
  );
  await session.query("rollback");
});
