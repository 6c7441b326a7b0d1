import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["API tokens", "API トークン"],
  about: [
    "A token acts as its user. Each login is listed too, as a session.",
    "トークンは、そのユーザーの権限で動作します。ログイン中のセッションも表示されます。",
  ],
  empty: ["No tokens yet", "トークンはまだありません"],
  create: ["New token", "トークンを作成"],
  make: ["Create", "作成"],
  name: ["Name", "名前"],
  nameHint: ["What will use it.", "用途がわかる名前を付けます。"],
  kind: ["Kind", "種類"],
  api: ["API token", "API トークン"],
  session: ["Session", "セッション"],
  user: ["User", "ユーザー"],
  created: ["Created", "作成"],
  expires: ["Expires", "有効期限"],
  never: ["Never", "無期限"],
  days: ["In {count, number} days", "{count, number} 日後"],
  once: [
    "Copy the token now. It can’t be shown again.",
    "今すぐトークンをコピーしてください。再表示はできません。",
  ],
  usage: ["Send it in the header Authorization: Bearer …", "Authorization: Bearer … ヘッダーで送信します。"],
  done: ["Done", "完了"],
  revoke: ["Revoke", "失効させる"],
  revokeOne: ["Revoke {name} of {username}", "{username} の {name} を失効させる"],
  apiWarning: [
    "Whatever uses it is refused from now on.",
    "このトークンを使ったアクセスは、以後すべて拒否されます。",
  ],
  sessionWarning: [
    "Whoever uses this session is logged out, which may be you.",
    "このセッションはログアウトされます。現在使用中のセッションの場合もあります。",
  ],
});
