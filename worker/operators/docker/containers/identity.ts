import { createHash } from "node:crypto";
import type { Context } from "../../../index.ts";

export const INSTANCE_LABEL = "millrace-task-instance";
export const SERIES_LABEL = "millrace-job";

/**
 * The labels by which a later try finds an earlier one's container. Retries share both, while a clear changes the
 * second. The log's address names the task instance, and also tells apart two installations on one cluster.
 */
export function identityOf({ logUrl, jobKey }: Context): { instance: string; series: string } {
  const [page = ""] = logUrl.split("?");
  return {
    instance: createHash("sha256").update(page).digest("hex").slice(0, 32),
    series: jobKey,
  };
}
