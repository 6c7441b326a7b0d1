import { approval, asset, dag, empty, task } from "millrace";

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export function defineApprovals(dagId: string, requests: number): void {
  dag(dagId, {}, () => {
    approval.map("sign_off", task("list", () => range(requests))(), () => ({
      role: "Admin",
      subject: "Pay this invoice?",
    }));
  });
}

export function definePlan(dagId: string): void {
  dag(dagId, { schedule: "@hourly", startDate: "2090-01-01" }, () => void empty("task_0"));
}

/** One DAG updates them all, and another waits for all. */
export function defineAssets(dagId: string, count: number): void {
  const assets = range(count).map((index) => asset(`s3://${dagId}/${index}`));
  dag(`${dagId}_producer`, {}, () => {
    for (const [index, outlet] of assets.entries()) empty(`task_${index}`, { outlets: [outlet] });
  });
  dag(`${dagId}_consumer`, { schedule: assets }, () => void empty("task_0"));
}
