import type { TaskList } from "graphile-worker";
import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";
import { describeError } from "../../db/client/errors.ts";
import { storableError } from "../executor/attempt.ts";
import { describeChunk, LogBuffer, type LogChunk } from "../executor/log-buffer.ts";
import { patiently } from "../executor/patiently.ts";
import type { RunnerPool } from "../executor/runner-pool.ts";
import { type Assignment, interrupt } from "../executor/runner.ts";
import type { VersionSource } from "../executor/versions.ts";
import { guardSecrets } from "../secrets/guard.ts";
import type { Vault } from "../secrets/vault.ts";

const timeLimit = { ms: 300_000, reason: "The callback ran for more than 5 minutes" };

export interface CallbackContext {
  db: Db;
  runners: RunnerPool;
  versions: VersionSource;
  vault: Vault;
  signal: AbortSignal;
}

async function runCallback(
  { db, runners, versions, vault, signal }: CallbackContext,
  key: string,
): Promise<void> {
  const [callback] = await call(db, "begin_callback", { callback_key: key });
  if (!callback) return;
  const { run_key, task_key, map_index } = callback;
  const chunks: LogChunk[] = [];
  const log = new LogBuffer(1, (chunk) => chunks.push(chunk));
  const ending = Promise.withResolvers<string | null>();
  const isWanted = (): boolean => !signal.aborted;

  const assignment: Assignment = {
    work: {
      kind: "callback",
      version: await versions(Number(callback.version_key)),
      brief: String(callback.brief),
    },
    needsFreshRunner: false,
    timeLimit,
    onOutput: (bytes) => log.write(bytes),
    ask: (name, question) =>
      patiently(
        () => call(db, "answer_question", { name, question, run_key, task_key, map_index }),
        isWanted,
      ),
    onDone(outcome, interruption) {
      log.end(interruption);
      ending.resolve(outcome.state === "failed" ? storableError(outcome.error) : null);
    },
  };
  try {
    runners.run(guardSecrets(assignment, vault, isWanted));
  } catch (error) {
    interrupt(assignment, `Could not decrypt the run's conf: ${describeError(error)}`);
  }

  const error = await ending.promise;
  const record = (): Promise<unknown> =>
    call(db, "end_callback", {
      callback_key: key,
      try_number: callback.try_number,
      error,
      log: JSON.stringify(chunks.map(describeChunk)),
    });
  await patiently(record, isWanted);
}

export function callbackJobs(context: CallbackContext): TaskList {
  return {
    run_callback: (payload) => runCallback(context, String((payload as { callbackKey: number }).callbackKey)),
  };
}
