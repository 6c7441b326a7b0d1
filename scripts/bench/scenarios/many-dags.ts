import { writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Row } from "../results/row.ts";
import { grouped } from "../results/table.ts";
import { aTenth, atBothSizes, tenTenths } from "../rig/growth.ts";
import { install, type Installation, startScheduler, startWorkers } from "../rig/installation.ts";
import { resetProfile } from "../rig/profile.ts";
import { assertCount, timed } from "../rig/timing.ts";
import { cpuPercent, memoryMb } from "../rig/usage.ts";
import { type Bench, fewRounds } from "../scenario.ts";
import { range } from "../workloads/workload.ts";

const dagsInAFile = 10;
const tasksInADag = 3;

function writeDagFile(site: Installation, file: number, revision: string): Promise<void> {
  const source = `import { dag, task } from "millrace";
import { schedule } from "./schedule.ts";

for (let index = 0; index < ${dagsInAFile}; index++) {
  dag(\`team_${file}_\${index}\`, { schedule, description: "${revision}", tags: ["area_${file % 50}"] }, () => {
    const rows = task("extract", () => index)();
    task("load", (count: number) => console.log(count))(task("transform", (count: number) => count + 1)(rows));
  });
}
`;
  return writeFile(path.join(site.dagsFolder, `team_${file}.ts`), source);
}

/** Has every DAG fire daily at this time of day. */
function writeSchedule(site: Installation, due: Date): Promise<void> {
  const cron = `${due.getUTCMinutes()} ${due.getUTCHours()} * * * ${due.getUTCSeconds()}`;
  return writeFile(path.join(site.dagsFolder, "schedule.ts"), `export const schedule = "${cron}";\n`);
}

function untilLive(site: Installation, file: number, revision: string): Promise<void> {
  return site.untilCount(
    1,
    "millrace.dags where dag_id = $1 and description = $2",
    [`team_${file}_0`, revision],
    10,
  );
}

/** Moves every DAG's schedule to a moment soon after they will have been loaded again. */
async function timeFiring(
  site: Installation,
  dags: number,
  loadMs: number,
): Promise<Record<"reload" | "created" | "ended", number[]>> {
  const due = new Date(Math.ceil((Date.now() + loadMs * 1.5 + 3000) / 1000) * 1000);
  const versions = await site.count("millrace.dag_versions");
  await writeSchedule(site, due);
  const reloadMs = await timed(() => site.untilCount(versions + dags, "millrace.dag_versions", [], 200));
  if (Date.now() > due.getTime())
    throw new Error(`Loading took ${Math.round(loadMs)} ms, but loading again ${Math.round(reloadMs)} ms`);
  await sleep(due.getTime() - Date.now());
  const runs = "millrace.dag_runs where data_interval_end = $1";
  const secondsUntil = async (rows: string, pollMs: number): Promise<number[]> => {
    await site.untilCount(dags, rows, [due], pollMs);
    return [(Date.now() - due.getTime()) / 1000];
  };
  const figures = {
    created: await secondsUntil(runs, 50),
    ended: await secondsUntil(`${runs} and state = 'success'`, 200),
  };
  assertCount(
    "tasks",
    await site.count("millrace.task_instances where state = 'success'"),
    dags * tasksInADag,
  );
  return { reload: [reloadMs / 1000], ...figures };
}

type Figure = "load" | "edit" | "restart" | "list" | "memory" | "cpu" | "reload" | "created" | "ended";

async function measure(bench: Bench, files: number): Promise<Partial<Record<Figure, number[]>>> {
  const dags = files * dagsInAFile;
  const site = await install(bench, "many_dags");
  await writeSchedule(site, new Date(Date.now() + 12 * 3_600_000));
  for (const file of range(files)) await writeDagFile(site, file, "first");
  await startWorkers(site, bench.options.slots);
  await resetProfile(bench.server);

  let scheduler = startScheduler(site);
  const loadMs = await timed(() => site.untilCount(dags, "millrace.dag_versions", [], 200));
  const [edit, restart, list]: [number[], number[], number[]] = [[], [], []];
  for (const round of range(fewRounds(bench))) {
    await sleep(500);
    await writeDagFile(site, round % files, `edit ${round}`);
    edit.push(await timed(() => untilLive(site, round % files, `edit ${round}`)));
  }
  // A restart is over when a change that was made meanwhile is live.
  for (const round of range(fewRounds(bench))) {
    await scheduler.stop();
    await writeDagFile(site, files - 1, `restart ${round}`);
    scheduler = startScheduler(site);
    restart.push((await timed(() => untilLive(site, files - 1, `restart ${round}`))) / 1000);
  }
  assertCount(
    "versions",
    await site.count("millrace.dag_versions"),
    dags + 2 * fewRounds(bench) * dagsInAFile,
  );
  const listAll = async (): Promise<void> =>
    assertCount(
      "listed DAGs",
      (JSON.parse(await site.cli("dags", "list", "-o", "json")) as unknown[]).length,
      dags,
    );
  list.push(await timed(listAll));
  const cpu = [await cpuPercent([scheduler], bench.sized(4000, 1000))];
  const figures = { load: [loadMs / 1000], edit, restart, list, cpu, memory: [memoryMb([scheduler])] };
  await bench.attempt(
    `${grouped(dags)} DAGs, all due`,
    async () => void Object.assign(figures, await timeFiring(site, dags, loadMs)),
  );
  return figures;
}

const rows: [Figure, string, Pick<Row, "unit" | "target" | "isDetail">][] = [
  ["load", "first load", { unit: "s", target: { atMost: 30 } }],
  ["restart", "restart", { unit: "s", target: { atMost: 5 } }],
  ["edit", "one edited file live", { unit: "ms", target: { atMost: 1000 } }],
  ["reload", "an edit that all files import", { unit: "s", isDetail: true }],
  ["created", "all due at once, every run created", { unit: "s", target: { atMost: 5 } }],
  ["ended", "all due at once, every run ended", { unit: "s" }],
  ["list", "`millrace dags list`", { unit: "ms", isDetail: true }],
  ["memory", "the scheduler's memory", { unit: "MB", isDetail: true }],
  ["cpu", "the idle scheduler's CPU", { unit: "%", isDetail: true }],
];

export async function manyDags(bench: Bench): Promise<void> {
  const files = bench.sized(100) * 10;
  const { full, tenth } = await atBothSizes(bench, files, measure);
  for (const [figure, title, row] of rows) {
    const [samples, small] = [full[figure], tenth[figure]];
    const against = small && (figure === "edit" ? aTenth(small) : tenTenths(small));
    if (samples)
      bench.record({
        work: `${grouped(files * dagsInAFile)} DAGs in ${grouped(files)} files: ${title}`,
        samples,
        against,
        ...row,
      });
  }
}
