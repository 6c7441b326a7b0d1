import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  graph: ["Graph of tasks", "タスクのグラフ"],
});
