import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Connections", "接続"],
  about: [
    "How tasks reach other systems. Passwords are never shown.",
    "タスクが外部システムにアクセスするための設定です。パスワードは表示されません。",
  ],
  empty: ["No connections yet", "接続はまだありません"],
  create: ["New connection", "接続を作成"],
  id: ["Connection id", "接続 ID"],
  type: ["Type", "種類"],
  address: ["Address", "接続先"],
  host: ["Host", "ホスト"],
  port: ["Port", "ポート"],
  schema: ["Schema or database", "スキーマまたはデータベース"],
  login: ["Login", "ログイン名"],
  password: ["Password", "パスワード"],
  keepHint: [
    "Leave it empty to keep the stored one.",
    "空欄のままにすると、保存済みのパスワードを維持します。",
  ],
  removePassword: ["Remove the stored password", "保存済みのパスワードを削除する"],
  extra: ["Extra", "追加設定"],
  extraHint: [
    "A JSON object. Secrets in it show as ***, and are kept if you leave that as it is.",
    "JSON オブジェクトです。シークレットは *** と表示され、そのまま保存すると元の値を維持します。",
  ],
  warning: [
    "Tasks that use it will fail, and its password can’t be brought back.",
    "この接続を使うタスクは失敗します。パスワードは復元できません。",
  ],
});
