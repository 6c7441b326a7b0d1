import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Audit log", "監査ログ"],
  about: [
    "Every change and every login. Search by user, action, DAG, run, task or subject.",
    "すべての変更とログインの記録です。ユーザー、操作、DAG、実行、タスク、対象で検索できます。",
  ],
  empty: ["Nothing has been recorded yet", "記録はまだありません"],
  time: ["Time", "日時"],
  user: ["User", "ユーザー"],
  owner: ["Database owner", "データベース所有者"],
  dag: ["DAG id", "DAG ID"],
  action: ["Action", "操作"],
  subject: ["Subject", "対象"],
  door: ["Through", "経路"],
  details: ["Details", "詳細"],
  from: ["From", "開始日"],
  to: ["To", "終了日"],
});
