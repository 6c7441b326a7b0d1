// What has been published from one folder. The database holds it across restarts.
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import path from "node:path";
import pg from "pg";
import { call } from "../../db/client/call.ts";
import { failedChange, type FileChange } from "./load-file.ts";
import type { LoaderOptions } from "./options.ts";
import type { Reading } from "./reading.ts";

export interface Ledger {
  options: LoaderOptions;
  place: { host: string; folder: string };
  /** By file name. */
  readings: Map<string, Reading>;
}

/** SQLSTATE classes that blame the data, which no second try would mend. */
const BAD_DATA = /^(22|23|54)/;

export async function openLedger(options: LoaderOptions): Promise<Ledger> {
  const { db } = options;
  const place = { host: options.host ?? hostname(), folder: path.resolve(options.dagsFolder) };
  const known = db.selectFrom("millrace_engine.seen_files").select("folder").distinct();
  const folders = (await known.where("host", "=", place.host).execute()).map(({ folder }) => folder);
  const rows = await call(db, "recall_folder", {
    ...place,
    gone_folders: folders.filter((folder) => !existsSync(folder)),
  });
  await call(db, "drop_unused_bundles", {});
  return {
    options,
    place,
    readings: new Map(rows.map((row) => [String(row.filename), row.reading as Reading])),
  };
}

function record({ options: { log }, readings }: Ledger, { filename, reading, problem }: FileChange): void {
  if (reading) readings.set(filename, reading);
  else readings.delete(filename);

  if (problem) log.warn({ filename }, `${filename} did not load: ${problem.message}`);
  else if (!reading) log.info({ filename }, `${filename} is gone`);
  else if (reading.dagIds.length > 0)
    log.info({ filename, dags: reading.dagIds.length }, `Loaded ${filename}`);
}

/**
 * Publishes the changes together or, failing that, as many as it can: a file that is refused or blocked holds up no
 * other. Returns those that are worth another try, with the reason.
 */
export async function publish(
  ledger: Ledger,
  changes: FileChange[],
): Promise<{ unsent: FileChange[]; error?: unknown }> {
  const [first] = changes;
  if (!first) return { unsent: [] };
  const { db, pauseNewDags } = ledger.options;
  try {
    await call(db, "publish_files", {
      ...ledger.place,
      changes: JSON.stringify(changes),
      pause_new_dags: pauseNewDags,
    });
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) return { unsent: changes, error };
    if (changes.length > 1) {
      const middle = changes.length >> 1;
      const left = await publish(ledger, changes.slice(0, middle));
      const right = await publish(ledger, changes.slice(middle));
      return { unsent: [...left.unsent, ...right.unsent], error: left.error ?? right.error };
    }
    if (!BAD_DATA.test(error.code ?? "") || !first.reading || first.problem)
      return { unsent: changes, error };
    const { filename } = first;
    const reading = { ...first.reading, dagIds: ledger.readings.get(filename)?.dagIds ?? [] };
    const message = `The database can't store it: ${[error.message, error.detail].filter(Boolean).join(". ")}`;
    return publish(ledger, [failedChange(filename, reading, "evaluation", { message })]);
  }
  for (const change of changes) record(ledger, change);
  return { unsent: [] };
}
