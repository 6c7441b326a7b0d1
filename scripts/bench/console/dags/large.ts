import { dag, empty, task } from "millrace";
import { lastWords, sizes } from "./sizes.ts";

for (let index = 0; index < sizes.dags - 2; index++) {
  const options = { owner: `team_${index % 20}`, tags: [`area_${index % 50}`], schedule: "0 3 1 1 *" };
  dag(`dag_${String(index).padStart(5, "0")}`, { ...options, startDate: "2100-01-01" }, () => {
    empty("only");
  });
}

const layerSize = 40;

// Layers of tasks, each after three scattered tasks of the layer before, so that many edges cross.
dag("large", { maxActiveRuns: sizes.runs }, () => {
  const tasks = Array.from({ length: sizes.tasks }, (_, index) => empty(`model_${index}`));
  for (let index = layerSize; index < sizes.tasks; index++) {
    const layerBefore = index - (index % layerSize) - layerSize;
    for (const offset of [0, 7, 18])
      tasks[index]!.after(tasks[layerBefore + ((index * 3 + offset) % layerSize)]!);
  }
});

dag("talkative", {}, () => {
  task("talk", () => {
    for (let line = 1; line < sizes.logLines; line++)
      console.log(`\x1b[32mok\x1b[0m batch ${line}: ${"copied a page of invoices ".repeat(1 + (line % 7))}`);
    throw new Error(lastWords);
  })();
});
