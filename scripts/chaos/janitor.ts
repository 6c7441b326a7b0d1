// Waits on a pipe that only the chaos run holds open, and so cleans up however that ends.
import { rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { signalProcess } from "../../db/client/cluster/processes.ts";
import { clustersIn, endServer } from "./databases.ts";
import { findProcessesOf } from "./strays.ts";
import { comesTrue } from "./waiting.ts";

const folder = process.argv[2] as string;
const keepsEvidence = (await text(process.stdin)) === "keep";

await comesTrue(() => {
  const left = findProcessesOf(folder);
  for (const { pid } of left) signalProcess(pid, "SIGKILL");
  return left.length === 0;
}, 10_000);
await Promise.all(clustersIn(folder).map((paths) => endServer(paths, "SIGQUIT")));
// A server that was only just starting ends when its files go.
if (!keepsEvidence) rmSync(folder, { recursive: true, force: true, maxRetries: 20 });
