import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  runs: ["Duration of runs", "実行の所要時間"],
  tasks: ["Duration of a task", "タスクの所要時間"],
  task: ["Task", "タスク"],
  summary: [
    "{count, plural, one {# run} other {# runs}} · median {median} · longest {longest}",
    "{count, number} 件 · 中央値 {median} · 最長 {longest}",
  ],
  empty: ["Nothing has finished yet", "完了したものはまだありません"],
});
