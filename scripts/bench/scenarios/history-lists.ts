import { busyDagId, historySizes, ordinaryDagId, withHistory } from "../history/installation.ts";
import { type List, listsAbout, type Subject } from "../history/lists.ts";
import { isMet, type Row, slowestOf } from "../results/row.ts";
import { grouped } from "../results/table.ts";
import { type Doors, openDoors, rowsIn } from "../rig/doors.ts";
import { type Installation, startWebserver } from "../rig/installation.ts";
import { resetProfile } from "../rig/profile.ts";
import { timed } from "../rig/timing.ts";
import type { Bench } from "../scenario.ts";

/** A list is asked for 20 times, or until it has had its share of time. A slower answer than the cut-off counts as that. */
const sampling = { most: 20, shareMs: 500, tenthsShareMs: 150, cutOffMs: 1500 };
const doorNames = { sql: "SQL", graphql: "GraphQL", rest: "REST" } as const;
const users = [
  { user: "an admin", dagId: busyDagId, seesAll: true },
  { user: "a one-DAG user", dagId: ordinaryDagId, seesAll: false },
];

type Door = keyof typeof doorNames;
interface Asker {
  site: Installation;
  doors: Doors;
  lists: List[];
}

/** "Recent" reaches back a day before the DAG's latest failure, so that no list is empty. */
async function subjectIn(site: Installation, dagId: string): Promise<Subject> {
  const { rows } = await site.client.query<{ runId: string; since: Date }>(
    `select run_id as "runId", (
       select coalesce(max(logical_date), r.logical_date) from millrace.dag_runs
       where dag_id = $1 and logical_date < r.logical_date - interval '1 day') as since
     from millrace.dag_runs r where dag_id = $1 and state = 'failed' order by logical_date desc limit 1`,
    [dagId],
  );
  if (!rows[0]) throw new Error(`The history has no failed run of ${dagId}`);
  return { dagId, runId: rows[0].runId, since: rows[0].since.toISOString() };
}

async function timeOnce({ site, doors }: Asker, list: List, door: Door, question: string): Promise<number> {
  let cancelled: Promise<unknown> | undefined;
  const cancel = `select pg_cancel_backend(pid) from pg_stat_activity
    where datname = current_database() and backend_type = 'client backend' and state = 'active' and pid <> pg_backend_pid()`;
  const timer = setInterval(() => void (cancelled = site.client.query(cancel)), sampling.cutOffMs);
  try {
    const ms = await timed(async () => {
      const answer = await (door === "sql" ? doors.sql(`select * from ${question}`) : doors[door](question));
      if (!rowsIn(answer) && !list.mayBeEmpty) throw new Error("It came back empty");
    });
    return Math.min(ms, sampling.cutOffMs);
  } catch (error) {
    if (cancelled) return sampling.cutOffMs;
    throw error;
  } finally {
    clearInterval(timer);
    await cancelled;
  }
}

async function sample(asker: Asker, name: string, door: Door, shareMs: number): Promise<number[]> {
  const list = asker.lists.find((candidate) => candidate.name === name);
  const question = list?.[door];
  if (!list || !question) return [];
  const warmUpMs = await timeOnce(asker, list, door, question);
  if (warmUpMs === sampling.cutOffMs) return [warmUpMs];
  const samples: number[] = [];
  const deadline = performance.now() + shareMs;
  do samples.push(await timeOnce(asker, list, door, question));
  while (samples.length < sampling.most && performance.now() < deadline);
  return samples;
}

export async function historyLists(bench: Bench): Promise<void> {
  const sizes = historySizes(bench);
  const sites = [await withHistory(bench, sizes.full), await withHistory(bench, sizes.tenth)];
  const served = await Promise.all(
    sites.map(async (site) => ({ site, origin: (await startWebserver(site)).origin })),
  );
  await resetProfile(bench.server);

  for (const { user, dagId, seesAll } of users) {
    const askers: Asker[] = [];
    for (const { site, origin } of served) {
      const doors = await openDoors(bench, site, origin, seesAll ? undefined : dagId);
      await doors.sql("set search_path = millrace");
      // The first request builds the schema.
      await doors.graphql("{ me { username } }");
      const lists = listsAbout(await subjectIn(site, dagId)).filter((list) => seesAll || !list.isForAdmins);
      askers.push({ site, doors, lists });
    }
    const [full, tenth] = askers as [Asker, Asker];
    for (const door of Object.keys(doorNames) as Door[]) {
      const rows: Row[] = [];
      for (const { name } of full.lists.filter((list) => list[door])) {
        await bench.part(`${doorNames[door]} as ${user}, ${name}`, async (work) => {
          const samples = await sample(full, name, door, sampling.shareMs);
          const against = {
            name: "a tenth",
            samples: await sample(tenth, name, door, sampling.tenthsShareMs),
          };
          const row = {
            work: samples.includes(sampling.cutOffMs) ? `${work} (cut off)` : work,
            unit: "ms",
            percentile: 95,
            samples,
            against,
            target: { atMost: 100 },
            isDetail: true,
          };
          rows.push(row);
          bench.record(row);
        });
      }
      const met = rows.filter(isMet).length;
      if (rows.length > 0)
        bench.record(
          slowestOf(rows, `${grouped(sizes.full)} task instances, ${met} of ${rows.length} lists in time`),
        );
    }
  }
}
