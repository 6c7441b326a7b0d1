import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Runs", "実行"],
  search: ["Search run ids", "実行 ID を検索"],
  version: ["Version", "バージョン"],
  dag: ["DAG", "DAG"],
  anyDag: ["Any DAG", "すべての DAG"],
  run: ["Run", "実行"],
  state: ["State", "状態"],
  type: ["Type", "種類"],
  anyType: ["Any type", "すべての種類"],
  logicalDate: ["Logical date", "論理日付"],
  from: ["Logical date from", "論理日付の開始"],
  to: ["Logical date to", "論理日付の終了"],
  started: ["Started", "開始"],
  duration: ["Duration", "所要時間"],
  actions: ["Actions", "操作"],
  empty: ["No runs yet", "実行はまだありません"],
  emptyHint: [
    "They show here once a schedule fires or someone triggers a DAG.",
    "スケジュールまたは手動で DAG が実行されると、ここに表示されます。",
  ],
});
