import { chain, dag, task, waitSensor } from "millrace";
import { deferredTasks, shapes } from "./shapes.ts";

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const nothing = (): void => undefined;

for (const [dagId, { form, runs, tasks }] of Object.entries(shapes)) {
  dag(dagId, { maxActiveRuns: runs }, () => {
    if (form === "mapped") {
      task("item", (_item: number) => undefined).map(task("list", () => range(tasks))());
      return;
    }
    const all = range(tasks).map((index) => task(`task_${index}`, nothing)());
    if (form === "chain") chain(...all);
  });
}

dag("deferred", {}, () => {
  waitSensor.map("wait", task("list", () => range(deferredTasks))(), () => ({ timeToWait: { days: 1 } }));
});
