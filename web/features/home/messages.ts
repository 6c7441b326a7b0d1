import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Home", "ホーム"],
  period: ["Period of failures and missed deadlines", "失敗と遅延の対象期間"],
  day: ["24 hours", "24 時間"],
  week: ["7 days", "7 日間"],
  failed: ["Failed", "失敗"],
  late: ["Late", "遅延"],
  running: ["Running", "実行中"],
  waiting: ["Waiting", "待機中"],
  noneFailed: ["No run failed in this period.", "この期間に失敗した実行はありません。"],
  noneLate: ["No run or task missed its deadline.", "期限を過ぎた実行やタスクはありません。"],
  noneRunning: ["Nothing is running.", "実行中のものはありません。"],
  noneWaiting: ["Nothing is waiting.", "待機中のものはありません。"],
  more: ["and {count, number} more", "ほか {count, number} 件"],
  moreTasks: [
    "{count, plural, one {# more task} other {# more tasks}} failed",
    "ほかに {count} 件のタスクが失敗",
  ],
  recovered: ["A later run succeeded", "後続の実行は成功"],
  due: ["Due", "期限"],
  paused: ["Its DAG is paused", "DAG が一時停止中"],
  health: ["Health", "稼働状況"],
  schedulers: ["Schedulers", "スケジューラー"],
  workers: ["Workers", "ワーカー"],
  alive: [
    "{count, plural, =0 {None running} other {# running}}",
    "{count, plural, =0 {停止中} other {# 台が稼働中}}",
  ],
  slots: ["Slots in use", "使用中のスロット"],
  importErrors: ["Import errors", "読み込みエラー"],
  problem: [
    "{kind, select, no_scheduler {No scheduler} no_worker {No worker} stale_scheduler {Silent scheduler} stale_worker {Silent worker} missing_pool {Missing pool} pool_too_small {Pool too small} pool_over_size {Pool over its size} unserved_queue {Unserved queue} unserved_executor {Unserved executor} admission_error {Runs can’t start} schedule_lag {Late schedule} schedule_error {Schedule error} missed_intervals {Missed intervals} calendar_running_out {Calendar running out} no_approver {Nobody can approve} idle_hold {Hold without a run} idle_plan_change {Skip or move without a run} old_transaction {Old transaction} bloat {Bloated table} failing_job {Failing job} failed_callback {Failed callback} failing_log_archive {Failing log archive} large_logs {Large logs} fast_growing_logs {Fast-growing logs} other {Problem}}",
    "{kind, select, no_scheduler {スケジューラーがありません} no_worker {ワーカーがありません} stale_scheduler {スケジューラーが応答しません} stale_worker {ワーカーが応答しません} missing_pool {プールがありません} pool_too_small {プールが小さすぎます} pool_over_size {プールが上限を超えています} unserved_queue {担当ワーカーのないキュー} unserved_executor {担当のいないエグゼキューター} admission_error {実行を開始できません} schedule_lag {スケジュールの遅延} schedule_error {スケジュールのエラー} missed_intervals {実行されなかった期間} calendar_running_out {カレンダーの期限切れ間近} no_approver {承認できる人がいません} idle_hold {対象の実行がない保留} idle_plan_change {対象の実行がないスキップ・日時変更} old_transaction {長時間のトランザクション} bloat {テーブルの肥大化} failing_job {ジョブの失敗} failed_callback {コールバックの失敗} failing_log_archive {ログのアーカイブの失敗} large_logs {ログの容量超過} fast_growing_logs {ログの急増} other {問題}}",
  ],
});
