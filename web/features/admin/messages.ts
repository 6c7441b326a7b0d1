import { defineMessages } from "@/ui/translate.ts";

export const useAdminT = defineMessages({
  search: ["Search", "検索"],
  actions: ["Actions", "操作"],
  description: ["Description", "説明"],
  save: ["Save", "保存"],
  saved: ["Saved {name}", "{name} を保存しました"],
  cancel: ["Cancel", "キャンセル"],
  edit: ["Edit {name}", "{name} を編集"],
  delete: ["Delete", "削除"],
  deleteOne: ["Delete {name}", "{name} を削除"],
  file: ["File", "ファイル"],
  choose: ["Choose a file", "ファイルを選択"],
  preview: ["Preview", "プレビュー"],
  forbidden: ["Your roles don’t allow this page", "このページを表示する権限がありません"],
  forbiddenHint: ["It takes the permission {permission}.", "{permission} の権限が必要です。"],
});
