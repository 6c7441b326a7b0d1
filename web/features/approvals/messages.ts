import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Approvals", "承認"],
  about: ["Tasks that wait for a person to decide.", "人の判断を待っているタスクです。"],
  views: ["Views", "表示"],
  mine: ["For you", "自分宛て"],
  open: ["All open", "未処理"],
  past: ["Past decisions", "処理済み"],
  empty: [
    "{view, select, mine {Nothing waits for you} open {No request is open} other {Nothing has been decided yet}}",
    "{view, select, mine {あなたの判断を待っている依頼はありません} open {未処理の依頼はありません} other {処理済みの依頼はまだありません}}",
  ],
  waitingCount: ["{count, number} waiting for you", "あなたの判断待ち {count, number} 件"],
  request: ["Request", "依頼"],
  role: ["Role", "ロール"],
  asked: ["Asked", "依頼日時"],
  deadline: ["Deadline", "期限"],
  decision: ["Decision", "結果"],
  decided: ["Decided", "処理日時"],
  decidedBy: ["By", "処理者"],
  state: [
    "{state, select, pending {Open} approved {Approved} rejected {Rejected} expired {Expired} other {Withdrawn}}",
    "{state, select, pending {未処理} approved {承認済み} rejected {却下} expired {期限切れ} other {取り下げ}}",
  ],
  afterDeadline: ["If nobody decides", "期限を過ぎた場合"],
  onDeadline: [
    "{action, select, approve {It is approved with the defaults} reject {It is rejected} skip {The task is skipped} other {The task fails}}",
    "{action, select, approve {既定値で承認} reject {却下} skip {タスクをスキップ} other {タスクは失敗}}",
  ],
  notYours: [
    "You can’t decide this request. It is for the role {role}.",
    "あなたはこの依頼を処理できません。対象のロールは {role} です。",
  ],
  comment: ["Comment", "コメント"],
  approve: ["Approve", "承認"],
  reject: ["Reject", "却下"],
  onReject: [
    "{action, select, skip {Rejecting skips the task.} other {Rejecting fails the task.}}",
    "{action, select, skip {却下するとタスクはスキップされます。} other {却下するとタスクは失敗します。}}",
  ],
  done: [
    "{verdict, select, approve {Approved} other {Rejected}}: {subject}",
    "「{subject}」を{verdict, select, approve {承認} other {却下}}しました",
  ],
  gone: ["There is no such request", "この依頼は見つかりません"],
});
