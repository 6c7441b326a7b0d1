import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  gantt: ["Tries over time", "試行のタイムライン"],
  try: ["Try {number, number}", "{number, number} 回目"],
  empty: ["No task has started", "開始されたタスクはありません"],
  emptyHint: [
    "A task appears here once a worker has started it.",
    "ワーカーがタスクを開始すると、ここに表示されます。",
  ],
});
