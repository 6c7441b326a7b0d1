// Which files in the DAGs folder are loaded.
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import path from "node:path";
import ignore, { type Ignore } from "ignore";

const IGNORE_FILE = ".millraceignore";
const CODE_FILE = /\.[cm]?[jt]s$/;
const NOT_FOR_LOADING = /\.(test|spec|d)\.[cm]?[jt]s$/;
const SKIPPED_NAME = /^(\..*|node_modules|__tests__|test-support)$/s;

export interface Listing {
  /** The folder's real path, so that one scan sees one side of a swapped link. */
  root: string;
  /** Relative to `root`, and sorted. */
  filenames: Set<string>;
  /** Folders that could not be listed and links that lead nowhere. What lay under them counts as unchanged. */
  unreadable: string[];
}

/** An ignore file's patterns, and its folder with a trailing slash. */
type Rules = { prefix: string; patterns: Ignore }[];

function isIgnored(rules: Rules, entry: string): boolean {
  // As in git, the innermost file that has an opinion decides.
  const verdicts = rules.map(({ prefix, patterns }) => patterns.test(entry.slice(prefix.length)));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

async function walk(listing: Listing, prefix: string, outerRules: Rules, ancestors: string[]): Promise<void> {
  const folder = await realpath(path.join(listing.root, prefix));
  if (ancestors.includes(folder)) return;
  const entries = await readdir(folder, { withFileTypes: true });
  const rules = [...outerRules];
  if (entries.some(({ name }) => name === IGNORE_FILE)) {
    const text = new TextDecoder().decode(await readFile(path.join(folder, IGNORE_FILE)));
    rules.push({ prefix, patterns: ignore({ ignoreCase: false }).add(text) });
  }

  for (const entry of entries) {
    const relative = prefix + entry.name;
    if (SKIPPED_NAME.test(entry.name)) continue;
    try {
      const target = entry.isSymbolicLink() ? await stat(path.join(folder, entry.name)) : entry;
      if (target.isDirectory()) {
        if (!isIgnored(rules, `${relative}/`))
          await walk(listing, `${relative}/`, rules, [...ancestors, folder]);
      } else if (CODE_FILE.test(relative) && !NOT_FOR_LOADING.test(relative) && !isIgnored(rules, relative)) {
        listing.filenames.add(relative);
      }
    } catch {
      listing.unreadable.push(relative);
    }
  }
}

/** Throws when the folder itself can't be read. */
export async function listFolder(dagsFolder: string): Promise<Listing> {
  const listing: Listing = { root: await realpath(dagsFolder), filenames: new Set(), unreadable: [] };
  await walk(listing, "", [], []);
  return { ...listing, filenames: new Set([...listing.filenames].sort()) };
}

export function isUnderUnreadable({ unreadable }: Listing, file: string): boolean {
  return unreadable.some((entry) => file === entry || file.startsWith(`${entry}/`));
}
