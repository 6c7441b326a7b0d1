import type { InstanceIds } from "@/ui/paths.ts";
import type { LogStore } from "./log-store.ts";
import { withoutCodes } from "./text.ts";

/** Saves the whole log as it is now, without colour codes, and with each line's time in UTC if asked. */
export async function downloadLog(
  store: LogStore,
  { dagId, runId, taskId, mapIndex }: InstanceIds,
  tryNumber: number,
  hasTimes: boolean,
): Promise<void> {
  const { count, lines } = store.state();
  await store.load(1, count);
  const text = lines
    .slice(0, count)
    .filter((line) => line !== undefined)
    .map(({ loggedAt, line }) => `${hasTimes ? `${loggedAt.slice(0, 23)}Z ` : ""}${withoutCodes(line)}\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text.join("")], { type: "text/plain" }));
  link.download = `${[dagId, runId, taskId, ...(mapIndex < 0 ? [] : [mapIndex]), `try${tryNumber}`].join("-")}.log`;
  link.click();
  URL.revokeObjectURL(link.href);
}
