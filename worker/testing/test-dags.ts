import pg from "pg";
import { describeError } from "../../db/client/errors.ts";
import type { LoadReport } from "../loader/report.ts";
import { storeCalendars } from "./calendars.ts";
import { inTransaction, type Query, queryOn } from "./database.ts";
import { follow } from "./follow.ts";
import { abandonRuns, addTask, setScene, startBareRun, startRun } from "./prepare.ts";
import { renderFields, type RenderTools } from "./render.ts";
import { readRun } from "./report.ts";
import { storeSecrets } from "./secrets.ts";
import type { EndState, RunOptions, TestDags } from "./types.ts";

export interface Engine extends Omit<RenderTools, "query" | "signal"> {
  pool: pg.Pool;
  loaded: LoadReport;
  stop(): Promise<void>;
}

function unknownDag(dagId: string, { dagIds, errors }: LoadReport): Error {
  const known =
    dagIds.length > 0 ? `There are: ${dagIds.slice(0, 20).join(", ")}${dagIds[20] ? " ..." : "."}` : "";
  const failures = errors.map(({ filename, message }) => `\n${filename} did not load: ${message}`);
  return new Error(`There is no DAG "${dagId}". ${known}`.trim() + failures.join(""));
}

export function testDags(engine: Engine): TestDags {
  const { pool, loaded } = engine;
  const query = queryOn(pool);
  const closing = new AbortController();
  let queue: Promise<unknown> = Promise.resolve();
  let closed: Promise<void> | undefined;

  /** Runs share the clock and the variables, so they take turns. */
  function inTurn<Run, Result>(
    dagId: string,
    options: RunOptions,
    start: (query: Query) => Promise<Run>,
    finish: (run: Run, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const signal = AbortSignal.any([closing.signal, ...(options.signal ? [options.signal] : [])]);
    const turn = queue.then(async () => {
      signal.throwIfAborted();
      if (!loaded.dagIds.includes(dagId)) throw unknownDag(dagId, loaded);
      try {
        await storeSecrets(engine.db, engine.vault.keyring, options);
        await inTransaction(pool, (query) => storeCalendars(query, options));
        const run = await inTransaction(pool, (query) => setScene(query, options).then(() => start(query)));
        return await finish(run, signal);
      } catch (cause) {
        throw cause instanceof pg.DatabaseError ? new Error(describeError(cause), { cause }) : cause;
      } finally {
        await inTransaction(pool, abandonRuns);
      }
    });
    queue = turn.catch(() => undefined);
    return turn;
  }

  function close(): Promise<void> {
    closing.abort(new Error("These DAGs have been closed."));
    return (closed ??= queue.then(() => engine.stop()));
  }

  return {
    dagIds: loaded.dagIds,
    importErrors: loaded.errors,
    query,
    close,
    [Symbol.asyncDispose]: close,

    run: (dagId, options = {}) =>
      inTurn(
        dagId,
        options,
        (query) => startRun(query, dagId, options),
        async (run, signal) => {
          await follow(pool, run, { ...options, signal });
          return readRun(query, run);
        },
      ),

    runTask(dagId, taskId, options = {}) {
      const { mapIndex = -1 } = options;
      const name = mapIndex < 0 ? taskId : `${taskId}[${mapIndex}]`;
      return inTurn(
        dagId,
        options,
        async (query) => {
          const run = await startBareRun(query, dagId, taskId, options);
          await addTask(query, run.runKey, run.taskKey, mapIndex);
          return run;
        },
        async (run, signal) => {
          await follow(pool, run, { ...options, signal });
          const { states, results, xcoms, errors, tries, logs } = await readRun(query, run);
          return {
            state: states[name] as EndState,
            result: results[name],
            xcoms: xcoms[name] ?? {},
            ...(errors[name] !== undefined && { error: errors[name] }),
            tries: tries[name] ?? 0,
            log: logs[name] ?? [],
          };
        },
      );
    },

    render: (dagId, taskId, options = {}) =>
      inTurn(
        dagId,
        options,
        (query) => startBareRun(query, dagId, taskId, options),
        (run, signal) => renderFields({ ...engine, query, signal }, run, taskId, options.mapIndex ?? -1),
      ),
  };
}
