import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Task instances", "タスクインスタンス"],
  search: ["Search task ids", "タスク ID を検索"],
  task: ["Task", "タスク"],
  item: ["Item", "アイテム"],
  run: ["Run", "実行"],
  state: ["State", "状態"],
  runState: ["State of the run", "実行の状態"],
  inAnyRun: ["In any run", "すべての実行"],
  inRuns: [
    "{state, select, failed {In failed runs} running {In running runs} queued {In queued runs} other {In successful runs}}",
    "{state, select, failed {失敗した実行} running {進行中の実行} queued {キュー待ちの実行} other {成功した実行}}",
  ],
  inPool: ["Pool {pool}", "プール {pool}"],
  operator: ["Operator", "オペレーター"],
  started: ["Started", "開始"],
  duration: ["Duration", "所要時間"],
  tries: ["Tries", "試行回数"],
  actions: ["Actions", "操作"],
  empty: ["No task instances yet", "タスクインスタンスはまだありません"],
  emptyHint: ["Each run has one for each of its tasks.", "DAG が実行されると、タスクごとに 1 つ作られます。"],
});
