import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  upcoming: ["Upcoming runs", "実行予定"],
  starts: ["Starts", "開始予定"],
  run: ["Run", "実行"],
  state: ["State", "状態"],
  actions: ["Actions", "操作"],
  stateName: [
    "{state, select, skipped {Skipped} moved {Moved} other {Planned}}",
    "{state, select, skipped {スキップ} moved {日時変更} other {予定}}",
  ],
  movedFrom: ["from <time></time>", "変更前: <time></time>"],
  nothing: [
    "{why, select, paused {A paused DAG has no upcoming runs} manual {It runs only when it is triggered} other {No run is planned}}",
    "{why, select, paused {一時停止中の DAG に実行予定はありません} manual {トリガーされたときにのみ実行されます} other {実行予定はありません}}",
  ],
  skip: ["Skip this run", "この実行をスキップ"],
  skipAbout: [
    "{runId} won’t start. You can restore it until its time, and backfill it afterwards.",
    "{runId} は開始されません。予定時刻までは元に戻せます。その後はバックフィルで実行できます。",
  ],
  move: ["Move this run", "開始日時を変更"],
  moveVerb: ["Move", "変更"],
  moveAbout: [
    "{runId} keeps its id, logical date and data interval.",
    "{runId} の ID、論理日付、データ期間は変わりません。",
  ],
  atTime: ["At another time", "日時を指定"],
  now: ["Now", "今すぐ"],
  newStart: ["New start", "新しい開始日時"],
  inZone: ["In {zone}", "タイムゾーン: {zone}"],
  restore: ["Restore", "元の予定に戻す"],
  ahead: ["Plan further ahead", "さらに先まで計画"],
  aheadAbout: [
    "A scheduler adds the runs up to this day, at most 1,000, so that you can see and change them.",
    "この日までの実行予定 (最大 1,000 件) をスケジューラーが追加し、確認や変更ができるようにします。",
  ],
  until: ["Up to", "計画する最終日"],
  aheadVerb: ["Plan", "計画"],
  aheadDone: [
    "{isThere, select, true {The plan already reaches that day} other {The runs will appear once a scheduler has planned them}}",
    "{isThere, select, true {その日までの予定はすでに揃っています} other {スケジューラーが計画し次第、実行予定が表示されます}}",
  ],
});
