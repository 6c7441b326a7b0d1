import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  holds: ["Holds", "保留"],
  none: ["No task is held, or is to be skipped.", "保留中のタスクや、スキップ予定のタスクはありません。"],
  mark: [
    "{action, select, hold {Held} skip {To be skipped} other {Let through}}",
    "{action, select, hold {保留中} skip {スキップ予定} other {個別に解除済み}}",
  ],
  asSuccess: ["as a success", "成功として扱う"],
  verb: [
    "{action, select, hold {Hold} other {Skip in advance}}",
    "{action, select, hold {保留} other {事前にスキップ}}",
  ],
  ofAny: [
    "{action, select, hold {Hold a task} other {Skip a task}}",
    "{action, select, hold {タスクを保留} other {タスクをスキップ}}",
  ],
  ofOne: [
    "{action, select, hold {Hold {name}} other {Skip {name} in advance}}",
    "{action, select, hold {{name} を保留} other {{name} を事前にスキップ}}",
  ],
  about: [
    "{action, select, hold {It won’t start until it is released. Other branches go on, and so does a try that is under way.} other {When its turn comes, it ends without running.}}",
    "{action, select, hold {解除されるまで開始しません。他の分岐と、実行中の試行はそのまま進みます。} other {順番が来たときに、実行せずに終了します。}}",
  ],
  placed: [
    "{action, select, hold {{name} is held} other {{name} will be skipped}}",
    "{action, select, hold {{name} を保留しました} other {{name} はスキップされます}}",
  ],
  task: ["Task", "タスク"],
  run: ["Run", "実行"],
  everyRun: ["Every run", "すべての実行"],
  untilReleased: ["Every run, until further notice", "すべての実行 (解除するまで)"],
  live: ["Under way", "進行中"],
  planned: ["Planned", "予定"],
  outcome: ["It ends as", "終了時の状態"],
  skipped: [
    "Skipped, which by default skips the tasks after it",
    "スキップ (既定では後続のタスクもスキップ)",
  ],
  success: ["Success, so that the tasks after it run", "成功 (後続のタスクを実行)"],
  reason: ["Reason", "理由"],
  reasonHint: ["Optional. Others see it with your name.", "任意です。あなたの名前とともに表示されます。"],
  release: [
    "{action, select, hold {Release} other {Don’t skip}}{scope, select, run { in this run} other {}}",
    "{scope, select, run {この実行のみ} other {}}{action, select, hold {保留を解除} other {スキップを取り消す}}",
  ],
  released: ["{name} is released", "{name} の保留・スキップを解除しました"],
});
