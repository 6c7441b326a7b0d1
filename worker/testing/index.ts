// "millrace/testing": the real loader, engine and worker on a throw-away database. See docs/testing.md.
import { statSync } from "node:fs";
import path from "node:path";
import { connect, createPool } from "../../db/client/connect.ts";
import { loadSettings } from "../../db/client/settings.ts";
import { startWorker } from "../executor/worker.ts";
import { Evaluator } from "../loader/evaluator.ts";
import { loadOnce } from "../loader/loader.ts";
import { createLogger } from "../processes/log.ts";
import { startScheduler } from "../scheduler/scheduler.ts";
import { openVault } from "../secrets/vault.ts";
import { assumeApprovers } from "./approvals.ts";
import { installClock } from "./clock.ts";
import { switchOffSchedules } from "./prepare.ts";
import { testDags } from "./test-dags.ts";
import { startThrowAwayCluster } from "./throw-away-cluster.ts";
import type { LoadOptions, TestDags } from "./types.ts";

export type * from "./types.ts";

/** Neither a pause in a debugger nor a jump of the clock may end a lease. */
const LEASE_SECONDS = 86_400;
const endlessLeases = "update millrace_engine.processes set lease = '10000 years'";

function locate(source: string, dagsFolder: string): { dagsFolder: string; onlyFile?: string } {
  const place = path.resolve(source);
  const found = statSync(place, { throwIfNoEntry: false });
  if (!found) throw new Error(`There is no DAG file or folder at ${place}.`);
  if (found.isDirectory()) return { dagsFolder: place };
  // Scripts and data files are named from the top of the DAGs folder.
  const top = place.startsWith(dagsFolder + path.sep) ? dagsFolder : path.dirname(place);
  return { dagsFolder: top, onlyFile: path.relative(top, place) };
}

/**
 * Loads a DAG file or a folder of them, by default the project's. A file that fails is listed in `importErrors`.
 * The project's own database is never touched. Call `close()` at the end.
 */
export async function loadDags(source?: string, { projectSecrets }: LoadOptions = {}): Promise<TestDags> {
  const { dagsFolder, ...project } = loadSettings();
  const place = locate(source ?? dagsFolder, dagsFolder);
  const stops: (() => Promise<unknown>)[] = [];
  const stopAll = async (): Promise<void> => {
    await Promise.allSettled(stops.map((stop) => stop()));
    await cluster.remove();
  };
  const cluster = await startThrowAwayCluster();
  try {
    const { url, homeFolder } = cluster;
    const settings = {
      ...project,
      url,
      homeFolder,
      leaseSeconds: LEASE_SECONDS,
      log: createLogger("error"),
      secretsEnvironment: projectSecrets ? process.env : {},
    };
    const [db, pool] = [connect(url, "testing"), createPool(url, "testing")];
    const evaluator = new Evaluator(project.projectFolder);
    stops.push(() => Promise.all([db.destroy(), pool.end(), evaluator.close()]));

    await pool.query(installClock);
    await pool.query(assumeApprovers);
    const worker = await startWorker({ ...settings, executors: ["local", "kubernetes"] });
    stops.push(() => worker.stop(0));
    const loaded = await loadOnce({ ...settings, ...place, db });
    await pool.query(switchOffSchedules);
    const scheduler = await startScheduler(settings);
    stops.push(() => scheduler.stop());
    await pool.query(endlessLeases);
    const vault = await openVault(db, settings);
    return testDags({ ...settings, db, vault, pool, evaluator, loaded, stop: stopAll });
  } catch (error) {
    await stopAll();
    throw error;
  }
}
