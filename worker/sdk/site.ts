/** Where the author wrote something. V8 turns the frames into text only when `stack` is read. */
export interface Site {
  readonly stack?: string;
}

const PACKAGE_FOLDERS = ["./", "../operators/"].map((folder) => new URL(folder, import.meta.url));
const FRAME = /^\s+at (?:.*? \()?(?<file>.+?):(?<line>\d+):\d+\)?$/;

export function captureSite(): Site {
  const site = {};
  Error.captureStackTrace(site, captureSite);
  return site;
}

let tracksTasks = false;

/** Taking stacks doubles the time that a large DAG takes to record, so only a process that compiles does it. */
export function trackTaskSites(): void {
  tracksTasks = true;
}

export function taskSite(dag: { site: Site }): Site {
  return tracksTasks ? captureSite() : dag.site;
}

function isOurs(file: string): boolean {
  const isSource = PACKAGE_FOLDERS.some(
    (folder) => file.startsWith(folder.href) || file.startsWith(decodeURIComponent(folder.pathname)),
  );
  // Tests sit beside the sources, and are authors like any other.
  return isSource && !file.endsWith(".test.ts");
}

function authorFrames(site: Site): { text: string; file: string; line: number }[] {
  return (site.stack ?? "").split("\n").flatMap((text) => {
    const { file, line } = FRAME.exec(text)?.groups ?? {};
    return file && !isOurs(file) ? [{ text, file, line: Number(line) }] : [];
  });
}

/** The line in the file that was being loaded, also when a helper in another file made the call. */
export function lineOf(site: Site): number | null {
  const frames = authorFrames(site);
  const importer = frames.findIndex(
    ({ file, text }) => file.startsWith("node:") || /^\s+at async /.test(text),
  );
  const file = frames[importer - 1]?.file ?? frames[0]?.file;
  return frames.find((frame) => frame.file === file)?.line ?? null;
}

/** A mistake in a DAG. Its stack starts at the author's line. */
export class DagError extends Error {
  override name = "DagError";

  constructor(message: string, site: Site = captureSite()) {
    super(message);
    this.stack = [`DagError: ${message}`, ...authorFrames(site).map(({ text }) => text)].join("\n");
  }
}
