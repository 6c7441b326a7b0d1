import { setMaxListeners } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { call } from "../../../db/client/call.ts";
import type { Db } from "../../../db/client/connect.ts";
import { describeError } from "../../../db/client/errors.ts";
import type { MonitoringSettings } from "../../../db/client/monitoring-settings.ts";
import type { LogPart } from "../../../db/client/read-log.ts";
import { forEachAtOnce } from "../../operators/cloud/places.ts";
import { type ArchiveOptions, archiveStores, kindOf } from "./open.ts";
import type { LogStore, PartContent } from "./store.ts";

const BATCH_SIZE = 100;
const AT_ONCE = 4;
/** Less than a claim lasts. */
const BATCH_MS = 240_000;

type Options = ArchiveOptions & Partial<MonitoringSettings>;

interface Claim {
  part: LogPart;
  is_discarded: boolean;
}

/** Reads it back, since credentials that can only write would leave a log that nobody can open. */
async function storeSafely(store: LogStore, part: LogPart, content: PartContent): Promise<void> {
  await store.write(part, content);
  if (!isDeepStrictEqual(await store.read(part), content.lines))
    throw new Error(`What was read back from ${part.url} differs from what was written.`);
}

async function workOff(db: Db, claims: Claim[], options: Options, stopping: AbortSignal): Promise<void> {
  const signal = AbortSignal.any([stopping, AbortSignal.timeout(BATCH_MS)]);
  setMaxListeners(0, signal);
  const storeOf = archiveStores(options, signal);
  let lastError: string | undefined;

  await forEachAtOnce(claims, AT_ONCE, async ({ part, is_discarded }) => {
    let error: string | null = null;
    try {
      if (!is_discarded) {
        const content = (await call(db, "read_log_part", { part_id: part.id })) as PartContent | null;
        if (!content) return;
        await storeSafely(await storeOf(part), part, content);
      } else if (part.url && options.logArchiveOnDelete !== "keep") await (await storeOf(part)).remove(part);
    } catch (cause) {
      stopping.throwIfAborted();
      error = lastError = describeError(cause);
    }
    await call(db, "settle_log_part", {
      part_id: part.id,
      url: part.url,
      was_discarded: is_discarded,
      error,
    });
  });
  if (lastError !== undefined) throw new Error(lastError);
}

/** Archives the logs that are due, and removes those of deleted runs, until none is left or a batch has an error. */
export async function archiveLogs(db: Db, options: Options, signal: AbortSignal): Promise<void> {
  const { logArchive, logArchiveConnId, logArchiveAfterSeconds = 0 } = options;
  while (!signal.aborted) {
    const claims = await call(db, "claim_log_parts", {
      base_url: logArchive ?? null,
      conn_id: logArchive ? (logArchiveConnId ?? kindOf(logArchive).usualConnId) : null,
      after_seconds: logArchiveAfterSeconds,
      batch_size: BATCH_SIZE,
    });
    if (claims.length === 0) return;
    await workOff(db, claims as unknown as Claim[], options, signal);
  }
}
