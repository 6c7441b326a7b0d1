import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  grid: ["Tasks by run", "実行ごとのタスクの状態"],
  task: ["Task", "タスク"],
  howMany: ["Number of runs", "表示する実行の数"],
  runs: ["{count, number} runs", "{count, number} 件"],
  older: ["Older runs", "古い実行"],
  newer: ["Newer runs", "新しい実行"],
  latest: ["Latest", "最新"],
  noRuns: ["No runs yet", "実行はまだありません"],
  noMatchingRuns: ["No run matches", "一致する実行はありません"],
  removed: ["removed", "削除済み"],
  version: ["version {version, number}", "バージョン {version, number}"],
  legend: ["Legend", "凡例"],
});
