// Compares the folder with what was published from it.
import { setTimeout as sleep } from "node:timers/promises";
import { isUnderUnreadable, type Listing, listFolder } from "./folder.ts";
import type { Ledger } from "./ledger.ts";
import type { FileChange } from "./load-file.ts";
import { comparerFor, type DigestCache, type Reading } from "./reading.ts";

/** An editor's save, or a checkout, may leave a file missing or empty for a moment. */
const CONFIRM_REMOVAL_MS = 300;

export interface Survey {
  edited: string[];
  deleted: string[];
  unchanged: Map<string, Reading>;
}

/** The part of a reading that can be compared with the folder. */
function visiblePart(listing: Listing, reading: Reading): Reading | Pick<Reading, "inputs"> {
  const inputs = reading.inputs.filter(([file]) => !isUnderUnreadable(listing, file));
  return inputs.length === reading.inputs.length ? reading : { inputs };
}

export async function survey(
  ledger: Ledger,
  listing: Listing,
  digests: DigestCache,
  skipped: Set<string>,
): Promise<Survey> {
  const isCurrent = comparerFor(listing.root, digests);
  const found: Survey = { edited: [], deleted: [], unchanged: new Map() };
  for (const filename of new Set([...listing.filenames, ...ledger.readings.keys()])) {
    const reading = ledger.readings.get(filename);
    if (skipped.has(filename) || isUnderUnreadable(listing, filename)) continue;
    if (!listing.filenames.has(filename)) found.deleted.push(filename);
    else if (reading && (await isCurrent(visiblePart(listing, reading))))
      found.unchanged.set(filename, reading);
    else found.edited.push(filename);
  }
  return found;
}

export function letsGoOfDags({ readings }: Ledger, { filename, reading }: FileChange): boolean {
  const kept = new Set(reading?.dagIds);
  return (readings.get(filename)?.dagIds ?? []).some((dagId) => !kept.has(dagId));
}

/** The changes that a second look at the folder bears out. The others are left to the next scan. */
export async function confirm(
  ledger: Ledger,
  listing: Listing,
  digests: DigestCache,
  changes: FileChange[],
): Promise<FileChange[]> {
  if (changes.length === 0) return [];
  if (changes.some((change) => letsGoOfDags(ledger, change))) await sleep(CONFIRM_REMOVAL_MS);
  const fresh = await listFolder(ledger.place.folder).catch(() => undefined);
  if (fresh?.root !== listing.root) return [];

  const isCurrent = comparerFor(fresh.root, digests);
  // The DAGs may have moved there.
  const hasNewFile = [...fresh.filenames].some(
    (name) => !listing.filenames.has(name) && !ledger.readings.has(name),
  );
  const confirmed: FileChange[] = [];
  for (const change of changes) {
    const { filename, reading } = change;
    if (isUnderUnreadable(fresh, filename) || (hasNewFile && letsGoOfDags(ledger, change))) continue;
    if (reading ? await isCurrent(reading) : !fresh.filenames.has(filename)) confirmed.push(change);
  }
  return confirmed;
}
