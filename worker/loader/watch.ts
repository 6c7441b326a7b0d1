import path from "node:path";
import { watch } from "chokidar";

/**
 * Calls back soon after something changes under `root`. This is only a hint, since network drives, links and a
 * shortage of watches all lose events. Returns the function that stops it.
 */
export function watchFolder(root: string, onChange: () => void): () => Promise<void> {
  const watcher = watch(root, {
    ignoreInitial: true,
    followSymlinks: false,
    atomic: false,
    ignored: (file) => /(^|\/)(\.(?!millraceignore$)|node_modules(\/|$))/.test(path.relative(root, file)),
  });
  watcher.on("all", onChange);
  // It may have missed a change while it was starting.
  watcher.on("ready", onChange);
  watcher.on("error", () => undefined);
  return () => watcher.close();
}
