import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  more: ["More actions for {name}", "{name} のその他の操作"],
  rerun: ["Rerun", "再実行"],
  rerunHint: ["Runs this task again, and those after it", "このタスクと後続のタスクを再実行します"],
  rerunLatest: ["Rerun with the latest code", "最新のコードで再実行"],
  rerunning: ["{name} will run again", "{name} を再実行します"],
  clear: ["Clear", "クリア"],
  clearTitle: ["Clear {name}?", "{name} をクリアしますか？"],
  clearText: [
    "Cleared tasks run again. Any that are running are stopped first. Earlier tries keep their logs.",
    "クリアしたタスクは再実行されます。実行中のものは先に停止します。過去の試行のログは残ります。",
  ],
  cleared: [
    "Cleared {count, plural, one {# task instance} other {# task instances}}",
    "{count, number} 件のタスクインスタンスをクリアしました",
  ],
  downstream: ["Downstream tasks too", "下流のタスクも含める"],
  upstream: ["Upstream tasks too", "上流のタスクも含める"],
  onlyFailed: ["Only those that failed", "失敗したものだけ"],
  useLatestVersion: ["Use the latest code", "最新のコードを使う"],
  newerVersion: [
    "This run is on version {used, number}, and the DAG is now at version {latest, number}.",
    "この実行はバージョン {used, number} で、DAG の最新はバージョン {latest, number} です。",
  ],
  paused: [
    "This DAG is paused, so nothing starts until it is unpaused.",
    "この DAG は一時停止中のため、再開するまで何も開始されません。",
  ],
  unpause: ["Unpause", "再開"],
  markAs: [
    "{state, select, success {Mark as success} failed {Mark as failed} other {Mark as skipped}}",
    "{state, select, success {成功にする} failed {失敗にする} other {スキップにする}}",
  ],
  markTitle: [
    "Mark {name} as {state, select, success {success} failed {failed} other {skipped}}?",
    "{name} を{state, select, success {成功} failed {失敗} other {スキップ}}にしますか？",
  ],
  markTaskText: [
    "The run goes on as if these tasks had ended that way. Any that are running are stopped.",
    "これらのタスクがその状態で終了したものとして実行を続けます。実行中のものは停止します。",
  ],
  succeedRunText: [
    "Its tasks are marked as success too, and any that are running are stopped. Teardowns still run.",
    "タスクもすべて成功になり、実行中のものは停止します。後処理 (teardown) は実行されます。",
  ],
  failRunText: [
    "The run ends as failed. Tasks that have started are stopped and fail, and the rest are skipped. Teardowns still run.",
    "実行は失敗として終了します。開始済みのタスクは停止して失敗になり、残りはスキップされます。後処理 (teardown) は実行されます。",
  ],
  cancelRun: ["Cancel run", "実行を中止"],
  stopRun: ["Stop the run", "中止する"],
  cancelTitle: ["Cancel {name}?", "{name} を中止しますか？"],
  delete: ["Delete", "削除"],
  deleteTitle: ["Delete {name}?", "{name} を削除しますか？"],
  deleteText: [
    "Task instances, logs and XComs are deleted too. This can’t be undone.",
    "タスクインスタンス、ログ、XCom も削除されます。元に戻すことはできません。",
  ],
  runAgain: ["Run again with this input", "同じ入力でもう一度実行"],
  touches: [
    "{count, plural, =0 {This touches no task instance} one {This touches # task instance} other {This touches # task instances}}",
    "{count, plural, =0 {対象のタスクインスタンスはありません} other {対象のタスクインスタンス: # 件}}",
  ],
  andMore: ["and {count, number} more", "ほか {count, number} 件"],
  note: ["Note", "メモ"],
  addNote: ["Add a note", "メモを追加"],
  editNote: ["Edit the note", "メモを編集"],
  noteTitle: ["Note on {name}", "{name} のメモ"],
  noteHint: ["Everyone who can see this DAG can read it.", "この DAG を閲覧できる全員が読めます。"],
  save: ["Save", "保存"],
  allMatching: ["All that match, on every page", "条件に一致するすべて (全ページ)"],
  theRuns: ["{count, plural, one {# run} other {# runs}}", "{count, number} 件の実行"],
  theInstances: [
    "{count, plural, one {# task instance} other {# task instances}}",
    "{count, number} 件のタスクインスタンス",
  ],
  finding: ["Finding all that match", "対象を検索中"],
  tooMany: [
    "More than {most, number} match. Narrow the filters, and do it in parts.",
    "対象が {most, number} 件を超えています。条件を絞り、分けて実行してください。",
  ],
  noneApplies: ["This applies to none of those chosen.", "選択した中に、この操作の対象はありません。"],
  leftOut: [
    "{count, plural, one {# is} other {# are}} left out, because of their state or your permissions.",
    "状態または権限のため、{count, number} 件は対象外です。",
  ],
  notPreviewed: [
    "Too many to preview in full. These were chosen, and the options decide which tasks that comes to.",
    "件数が多いため、選択したものだけを表示しています。実際の対象タスクはオプションによって決まります。",
  ],
  progress: ["{done, number} of {total, number} done", "{total, number} 件中 {done, number} 件が完了"],
  notDone: ["{count, number} could not be done", "{count, number} 件は実行できませんでした"],
  stop: ["Stop", "停止"],
  close: ["Close", "閉じる"],
});
