import type { ReadArchive } from "../../../db/client/read-log.ts";
import type { ArchiveOptions, archiveStores } from "./open.ts";

/** After this, a changed connection is noticed. */
const KEPT_MS = 60_000;
const PATIENCE_MS = 60_000;

/** Loads nothing until it meets an archived log. */
export function archiveReader(options: ArchiveOptions): ReadArchive {
  let open: { storeOf: ReturnType<typeof archiveStores>; until: number } | undefined;
  return async (part) => {
    const { archiveStores } = await import("./open.ts");
    if (!open || Date.now() > open.until) {
      const storeOf = archiveStores(options, AbortSignal.timeout(KEPT_MS + PATIENCE_MS));
      open = { storeOf, until: Date.now() + KEPT_MS };
    }
    try {
      return await (await open.storeOf(part)).read(part);
    } catch (error) {
      open = undefined;
      throw error;
    }
  };
}
