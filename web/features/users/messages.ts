import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Users", "ユーザー"],
  about: [
    "A user may do what any of their roles may.",
    "ユーザーは、割り当てられたロールのいずれかで許可された操作を行えます。",
  ],
  empty: ["No users yet", "ユーザーはまだいません"],
  create: ["New user", "ユーザーを作成"],
  username: ["Username", "ユーザー名"],
  firstName: ["First name", "名"],
  lastName: ["Last name", "姓"],
  email: ["Email", "メールアドレス"],
  roles: ["Roles", "ロール"],
  ssoHint: [
    "Single sign-on replaces these at each login.",
    "シングルサインオンでログインするたびに上書きされます。",
  ],
  active: ["Active", "有効"],
  activeHint: [
    "While this is off, their password, tokens and database login don’t work.",
    "無効の間は、パスワード、トークン、データベースログインのいずれも使えません。",
  ],
  inactive: ["Deactivated", "無効"],
  you: ["You", "自分"],
  logsInBy: ["Logs in by", "ログイン方法"],
  sso: ["Single sign-on", "シングルサインオン"],
  database: ["Database login", "データベースログイン"],
  tokensOnly: ["API tokens only", "API トークンのみ"],
  created: ["Created", "作成"],
  password: ["Password", "パスワード"],
  passwordHint: [
    "Leave it empty for a program that uses only API tokens.",
    "API トークンだけを使うプログラムの場合は、空欄にします。",
  ],
  setPassword: ["Set the password of {name}", "{name} のパスワードを設定"],
  current: ["Current password", "現在のパスワード"],
  next: ["New password", "新しいパスワード"],
  again: ["The same again", "新しいパスワード（確認）"],
  differs: ["The two differ.", "パスワードが一致しません。"],
  endsOwn: [
    "You will be logged out everywhere. Your API tokens go on working.",
    "すべての端末からログアウトします。API トークンは引き続き使えます。",
  ],
  endsTheirs: [
    "They will be logged out everywhere. Their API tokens go on working.",
    "このユーザーはすべての端末からログアウトされます。API トークンは引き続き使えます。",
  ],
  passwordSet: ["The password is changed", "パスワードを変更しました"],
  warning: [
    "Their sessions and tokens end. Their entries in the audit log stay.",
    "セッションとトークンは無効になります。監査ログの記録は残ります。",
  ],
});
