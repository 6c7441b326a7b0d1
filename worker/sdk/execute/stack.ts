const frame = /^\s+at /;
/** Up to the folder that a version is unpacked in, which is named by its hash. */
const cachePath = /(?<=\(|at |async )(?:file:\/\/)?\/.*\/[0-9a-f]{64}\//;
const ownFolder = new URL("../../", import.meta.url).href;

const isInternal = (line: string): boolean => line.includes(ownFolder) || line.includes("node:internal/");

/**
 * A printed error with the author's paths as they wrote them, and without Millrace's frames or Node's.
 * One that never passed through the author's code stays whole, since those frames are then all there is to go on.
 */
export function trimStack(printed: string): string {
  const lines = printed.split("\n");
  if (!lines.some((line) => frame.test(line) && cachePath.test(line))) return printed;
  const kept: string[] = [];
  for (const line of lines) {
    if (!frame.test(line)) kept.push(line);
    else if (!isInternal(line)) kept.push(line.replace(cachePath, ""));
    // The last frame carries the brace that opens the error's fields, or the comma after it in a list.
    else kept.push(`${kept.pop() ?? ""}${/( \{|,)$/.exec(line)?.[0] ?? ""}`);
  }
  return kept.join("\n");
}
