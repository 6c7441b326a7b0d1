import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";
import { codeCacheFolder } from "../executor/versions.ts";
import type { Evaluator } from "../loader/evaluator.ts";
import { unpackVersion } from "../loader/unpack.ts";
import type { AttemptBrief } from "../sdk/attempt.ts";
import { backendName } from "../secrets/environment.ts";
import { Masker } from "../secrets/masker.ts";
import { maskJson } from "../secrets/task-data.ts";
import type { Vault } from "../secrets/vault.ts";
import type { Query } from "./database.ts";
import { checkTimetable, type StartedRun } from "./prepare.ts";
import type { RenderReply, RenderRequest } from "./render-in-child.ts";

export interface RenderTools {
  db: Db;
  query: Query;
  evaluator: Evaluator;
  vault: Vault;
  secretsEnvironment: NodeJS.ProcessEnv;
  projectFolder: string;
  homeFolder: string;
  loadTimeoutSeconds: number;
  signal: AbortSignal;
}

const POLL_MS = 15;
const module = new URL(`render-in-child${path.extname(import.meta.url)}`, import.meta.url).href;

/** Gives no row until the scheduler has worked out the run's interval. */
const briefOfRun = `
  select row_to_json(found) as brief from (
    select run_type as "runType", logical_date as "logicalDate", data_interval_start as "dataIntervalStart",
      data_interval_end as "dataIntervalEnd", conf, queued_at as now, queued_at as "firstStartedAt",
      (select item from millrace_engine.mapped_items i where i.run_key = r.run_key) as item
    from millrace_engine.runs r where run_key = $1 and data_interval_start is not null
  ) found`;

export async function renderFields(
  tools: RenderTools,
  run: StartedRun & { taskKey: number },
  taskId: string,
  mapIndex: number,
): Promise<Record<string, unknown>> {
  const { db, query, evaluator, vault, projectFolder, homeFolder, loadTimeoutSeconds, signal } = tools;
  let found: { brief: AttemptBrief } | undefined;
  while (!([found] = await query<{ brief: AttemptBrief }>(briefOfRun, [run.runKey]))[0]) {
    await checkTimetable(query, run.dagId);
    await sleep(POLL_MS, undefined, { signal });
  }
  const identity = { dagId: run.dagId, runId: run.runId, taskId, mapIndex, tryNumber: 1 };
  const brief = { ...found?.brief, ...identity, inputs: null, resume: null } as AttemptBrief;
  const argument: RenderRequest = {
    brief,
    answers: {},
    projectFolder,
    secretsBackend: backendName(tools.secretsEnvironment),
  };
  const bundle = await unpackVersion(db, run.versionKey, codeCacheFolder(homeFolder));
  const asker = { run_key: run.runKey, task_key: run.taskKey, map_index: mapIndex };
  const masker = new Masker();

  for (;;) {
    const request = { kind: "call", bundle, module, exportName: "renderInChild", argument } as const;
    const { fields = {}, unanswered } = (await evaluator
      .run(request, loadTimeoutSeconds, signal)
      .catch((error: Error) => {
        throw new Error(masker.mask(error.message));
      })) as RenderReply;
    if (unanswered.length === 0) return JSON.parse(maskJson(JSON.stringify(fields), masker)) as typeof fields;
    for (const [key, name, asked] of unanswered) {
      argument.answers[key] = await vault.answer(
        name,
        asked,
        (name, question) => call(db, "answer_question", { name, question, ...asker }),
        (secret) => masker.add(secret),
      );
    }
  }
}
