import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  version: ["Version", "バージョン"],
  versionName: [
    "Version {number, number}{isCurrent, select, true { (current)} other {}} · {date}",
    "バージョン {number, number}{isCurrent, select, true { (現在)} other {}} · {date}",
  ],
  compare: ["Compare with…", "比較するバージョン…"],
  file: ["File", "ファイル"],
  missing: ["There is no code to show", "表示できるコードがありません"],
  missingHint: [
    "Reading a file takes access to every DAG that it defines.",
    "ファイルを閲覧するには、そこで定義されているすべての DAG の閲覧権限が必要です。",
  ],
  binary: ["This file is not text", "このファイルはテキストではありません"],
  same: ["The text of their files is the same", "ファイルのテキストに違いはありません"],
  changes: [
    "Changes from version {from, number} to {to, number}",
    "バージョン {from, number} から {to, number} への変更",
  ],
  added: ["added", "追加"],
  removed: ["removed", "削除"],
  tooDifferent: ["The differences are too many to show", "差分が大きすぎるため表示できません"],
});
