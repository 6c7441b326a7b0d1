import { defineMessages } from "./translate.ts";

export const useT = defineMessages({
  cancel: ["Cancel", "キャンセル"],
  close: ["Close", "閉じる"],
  copy: ["Copy", "コピー"],
  copied: ["Copied", "コピーしました"],
  loading: ["Loading", "読み込み中"],
  retry: ["Try again", "再試行"],
  breadcrumbs: ["Breadcrumbs", "パンくずリスト"],
  previousPage: ["Previous page", "前のページ"],
  nextPage: ["Next page", "次のページ"],
  firstPage: ["Back to the first page", "最初のページに戻る"],
  total: ["{count, plural, one {# result} other {# results}}", "{count, number} 件"],
  selected: ["{count, number} selected", "{count, number} 件を選択中"],
  selectAll: ["Select all on this page", "このページをすべて選択"],
  selectRow: ["Select {name}", "{name} を選択"],
  noMatch: ["Nothing matches these filters", "条件に一致するものはありません"],
  clearFilters: ["Clear filters", "条件をクリア"],
  justNow: ["just now", "たった今"],
  milliseconds: ["{n}ms", "{n}ミリ秒"],
  seconds: ["{n}s", "{n}秒"],
  minutes: ["{n}m{rest, select, 0 {} other { {rest}s}}", "{n}分{rest, select, 0 {} other {{rest}秒}}"],
  hours: ["{n}h{rest, select, 0 {} other { {rest}m}}", "{n}時間{rest, select, 0 {} other {{rest}分}}"],
  days: ["{n}d{rest, select, 0 {} other { {rest}h}}", "{n}日{rest, select, 0 {} other {{rest}時間}}"],
  errorTitle: [
    "{code, select, FORBIDDEN {You may not do this} NOT_FOUND {Not found} UNAVAILABLE {No answer from the server} BAD_USER_INPUT {That was not accepted} CONFLICT {That can’t be done now} other {Something went wrong}}",
    "{code, select, FORBIDDEN {この操作の権限がありません} NOT_FOUND {見つかりません} UNAVAILABLE {サーバーから応答がありません} BAD_USER_INPUT {入力を受け付けられません} CONFLICT {現在この操作はできません} other {エラーが発生しました}}",
  ],
});

export const useStateName = defineMessages({
  none: ["No state", "未実行"],
  queued: ["Queued", "キュー待ち"],
  running: ["Running", "実行中"],
  deferred: ["Deferred", "待機中"],
  up_for_retry: ["Up for retry", "再試行待ち"],
  restarting: ["Restarting", "再起動中"],
  success: ["Success", "成功"],
  failed: ["Failed", "失敗"],
  upstream_failed: ["Upstream failed", "上流で失敗"],
  skipped: ["Skipped", "スキップ"],
});
