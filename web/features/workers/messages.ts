import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Workers", "ワーカー"],
  about: [
    "The workers and schedulers that are running, or have ended.",
    "稼働中、または終了したワーカーとスケジューラーです。",
  ],
  empty: ["No worker or scheduler is running", "稼働中のワーカーやスケジューラーはありません"],
  showEnded: ["Include those that ended", "終了したものも表示"],
  process: ["Process", "プロセス"],
  name: [
    "{role, select, worker {Worker} other {Scheduler}} {id}",
    "{role, select, worker {ワーカー} other {スケジューラー}} {id}",
  ],
  state: ["State", "状態"],
  alive: ["Alive", "稼働中"],
  late: ["Heartbeat late", "応答遅延"],
  draining: ["Draining", "ドレイン中"],
  stopped: ["Stopped", "停止"],
  lost: ["Lost", "応答なし"],
  slots: ["Slots in use", "使用中のスロット"],
  queues: ["Queues", "キュー"],
  allQueues: ["All", "すべて"],
  started: ["Started", "起動"],
  heartbeat: ["Last heartbeat", "最終ハートビート"],
  drain: ["Drain", "ドレイン"],
  drainOne: ["Drain worker {id}", "ワーカー {id} をドレイン"],
  warning: [
    "It will take no more tasks, finish those that it runs, and exit. It can’t be started again from here.",
    "新しいタスクの受け付けを止め、実行中のタスクが終わると終了します。この画面から再起動することはできません。",
  ],
});
