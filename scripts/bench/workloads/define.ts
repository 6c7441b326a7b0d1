import { bash, context, dag, group, task, waitSensor } from "millrace";
import { range, talk, upstreamsOf, type Workload } from "./workload.ts";

function log(lines: number): void {
  for (const line of range(lines)) console.log(`copied page ${line} of the day's invoices to the warehouse`);
}

function chatter(before?: string): string {
  log(talk.lines);
  // Random digits, since PostgreSQL would compress a repeated letter to nothing.
  return before ?? Buffer.from(crypto.getRandomValues(new Uint8Array(talk.bytes / 2))).toString("hex");
}

function varied(index: number, tasks: number): object | undefined {
  if (index === Math.floor(tasks / 2) && context().params.fail)
    throw new Error("The warehouse refused the rows");
  if (index % 10 === 0) log(3);
  return index % 10 === 1 ? { rows: index } : undefined;
}

function work({ body, tasks, width = 0 }: Workload, index: number): unknown {
  if (body === "hang") return new Promise((resolve) => setTimeout(resolve, 86_400_000));
  if (body === "log") log(width);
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
  const { tasks, body, taskOptions } = workload;
  const items = task("list", () => range(tasks))();
  if (body === "defer") waitSensor.map("item", items, () => ({ timeToWait: { days: 1 } }));
  else task("item", (index: number) => work(workload, index), taskOptions).map(items);
}

function defineTasks(workload: Workload): void {
  if (workload.form === "mapped") defineMapped(workload);
  else if (workload.body === "relay" || workload.body === "talk") defineChainOfValues(workload);
  else defineGraph(workload);
}

export function define(workload: Workload): void {
  const { dagId, runs, dagOptions, groupOptions } = workload;
  dag(dagId, { maxActiveRuns: runs, ...dagOptions }, () => {
    if (groupOptions) group("all", () => defineTasks(workload), groupOptions);
    else defineTasks(workload);
  });
}
