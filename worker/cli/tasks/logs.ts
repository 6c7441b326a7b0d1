import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { readLog } from "../../../db/client/read-log.ts";
import { loadSettings } from "../../../db/client/settings.ts";
import { archiveReader } from "../../scheduler/archive/reader.ts";
import { findDag, findRun } from "../database/lookups.ts";
import { type Session, withSession } from "../database/session.ts";
import { mapIndexOption } from "../input/arguments.ts";
import { integerFrom } from "../input/values.ts";
import { isOutputRead, printText, remark } from "../terminal/streams.ts";
import { findInstance, type InstanceName } from "./instance.ts";

const PAGE_LINES = 5000;
const POLL_MS = 200;
const END_STATES = ["success", "failed", "skipped", "upstream_failed"];

interface LogOptions {
  mapIndex: number;
  tryNumber?: number;
  follow?: boolean;
  timestamps?: boolean;
}

async function latestRun(session: Session, dagId: string): Promise<string> {
  await findDag(session, dagId);
  const run = await session.one<{ run_id: string }>(
    `DAG '${dagId}' has no runs yet.`,
    "select run_id from millrace.dag_runs where dag_id = $1 order by queued_at desc, logical_date desc limit 1",
    dagId,
  );
  return run.run_id;
}

/** Returns a function that prints the lines of one try that it hasn't printed yet. */
function logPrinter(
  session: Session,
  name: InstanceName,
  tryNumber: number,
  { timestamps }: LogOptions,
): () => Promise<void> {
  const readArchive = archiveReader({ url: session.url, homeFolder: loadSettings().homeFolder });
  let lastLine = 0;
  return async () => {
    while (isOutputRead()) {
      const page = await readLog(
        { ...name, tryNumber, afterLine: lastLine, maxLines: PAGE_LINES },
        (text, values) => session.rows(text, ...values),
        readArchive,
      );
      if (page.length === 0) return;
      lastLine = page.at(-1)?.lineNumber ?? lastLine;
      await printText(
        page
          .map(({ loggedAt, line }) =>
            timestamps ? `${loggedAt.replace(/(\.0{6})?Z/, "+00:00")} ${line}` : line,
          )
          .join("\n"),
      );
    }
  };
}

/** Follows one try to its end, and says whether another has begun. */
async function followTry(
  session: Session,
  name: InstanceName,
  tryNumber: number,
  options: LogOptions,
): Promise<boolean> {
  const printNewLines = logPrinter(session, name, tryNumber, options);
  while (isOutputRead()) {
    // The state is read first, so that no line written before the end is missed.
    const { state, try_number } = await findInstance(session, name);
    await printNewLines();
    if (try_number > tryNumber) return true;
    if (END_STATES.includes(state ?? "") || (state === "up_for_retry" && try_number === options.tryNumber))
      break;
    await sleep(POLL_MS);
  }
  return false;
}

async function printLog(session: Session, name: InstanceName, options: LogOptions): Promise<void> {
  const { state, try_number: tries } = await findInstance(session, name);
  let tryNumber = options.tryNumber ?? Math.max(tries, 1);
  if (options.follow) {
    while ((await followTry(session, name, tryNumber, options)) && options.tryNumber === undefined) {
      remark(`--- try ${++tryNumber} ---`);
    }
  } else if (tries === 0) {
    remark(`The task has not run, so it has no log. Its state is ${state ?? "None"}.`);
  } else if (tryNumber > tries) {
    throw new Error(`There is no try ${tryNumber}. The latest is ${tries}.`);
  } else {
    await logPrinter(session, name, tryNumber, options)();
  }
}

export function addLogsCommand(tasks: Command): void {
  tasks
    .command("logs <dag_id> <task_id>")
    .description("Print a task's log")
    .argument("[logical_date_or_run_id]", "the run (default: the one queued last)")
    .option("-f, --follow", "keep printing, through retries, until the task ends")
    .option("--try-number <number>", "which try (default: the latest)", integerFrom(1))
    .option("--timestamps", "put the time before each line")
    .addOption(mapIndexOption())
    .action((dagId: string, taskId: string, idOrDate: string | undefined, options: LogOptions) =>
      withSession(
        async (session) => {
          const runId = await (idOrDate === undefined
            ? latestRun(session, dagId)
            : findRun(session, dagId, idOrDate));
          await printLog(session, { dagId, runId, taskId, mapIndex: options.mapIndex }, options);
        },
        options.follow ? "refuse" : "borrow",
      ),
    );
}
