import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  logIn: ["Log in", "ログイン"],
  username: ["Username", "ユーザー名"],
  password: ["Password", "パスワード"],
  or: ["or", "または"],
  sso: ["Continue with {provider}", "{provider} で続行"],
  expired: [
    "Your session has ended. Log in to go on where you were.",
    "セッションが終了しました。ログインすると元のページに戻ります。",
  ],
  wrong: ["The username or password is wrong.", "ユーザー名またはパスワードが正しくありません。"],
  throttled: [
    "Too many attempts. Try again in {minutes, plural, one {# minute} other {# minutes}}.",
    "試行回数が多すぎます。{minutes} 分後にもう一度お試しください。",
  ],
  unreachable: [
    "The server can’t be reached. Try again in a moment.",
    "サーバーに接続できません。しばらくしてからお試しください。",
  ],
});
