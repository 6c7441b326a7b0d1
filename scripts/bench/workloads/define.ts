import { bash, context, dag, task } from "millrace";
import { range, talk, upstreamsOf, type Workload } from "./workload.ts";

function chatter(before?: string): string {
  for (const line of range(talk.lines))
    console.log(`copied page ${line} of the day's invoices to the warehouse`);
  // Random digits, since PostgreSQL would compress a repeated letter to nothing.
  return before ?? Buffer.from(crypto.getRandomValues(new Uint8Array(talk.bytes / 2))).toString("hex");
}

function varied(index: number, tasks: number): object | undefined {
  if (index === Math.floor(tasks / 2) && context().params.fail)
    throw new Error("The warehouse refused the rows");
  if (index % 10 === 0) for (const page of range(3)) console.log(`copied page ${page}`);
  return index % 10 === 1 ? { rows: index } : undefined;
}

function work({ body, tasks }: Workload, index: number): unknown {
  if (body === "clock") return performance.timeOrigin + performance.now();
  return body === "varied" ? varied(index, tasks) : undefined;
}

function defineChainOfValues({ tasks, body, taskOptions }: Workload): void {
  const step = (before: unknown): unknown =>
    body === "talk" ? chatter(before as string | undefined) : Number(before ?? 0) + 1;
  let last = task("task_0", () => step(undefined), taskOptions)();
  for (const index of range(tasks).slice(1)) last = task(`task_${index}`, step, taskOptions)(last);
}

function defineGraph(workload: Workload): void {
  const { tasks, body, taskOptions } = workload;
  const all = range(tasks).map((index) =>
    body === "bash"
      ? bash(`task_${index}`, { command: "true", ...taskOptions })
      : task(`task_${index}`, () => work(workload, index), taskOptions)(),
  );
  for (const [index, upstreams] of upstreamsOf(workload).entries())
    for (const upstream of upstreams) all[index]!.after(all[upstream]!);
}

function defineMapped(workload: Workload): void {
  const { tasks, taskOptions } = workload;
  const item = (index: number): unknown => work(workload, index);
  task("item", item, taskOptions).map(task("list", () => range(tasks))());
}

export function define(workload: Workload): void {
  const { dagId, form, runs, body, dagOptions } = workload;
  dag(dagId, { maxActiveRuns: runs, ...dagOptions }, () => {
    if (form === "mapped") defineMapped(workload);
    else if (body === "relay" || body === "talk") defineChainOfValues(workload);
    else defineGraph(workload);
  });
}
