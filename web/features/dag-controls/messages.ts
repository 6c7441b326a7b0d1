import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  isActive: ["{dagId} is active", "{dagId} を有効にする"],
  active: ["Active", "有効"],
  paused: ["Paused", "一時停止中"],
  favourite: ["Favourite {dagId}", "{dagId} をお気に入りにする"],
  delete: ["Delete", "削除"],
  deleteTitle: ["Delete {dagId}?", "{dagId} を削除しますか？"],
  deleteHistory: [
    "This deletes all its runs, with their logs, and can’t be undone. Its file still defines it, so the DAG itself stays, paused.",
    "すべての実行とログを削除します。元に戻すことはできません。ファイルに定義が残っているため、DAG 自体は一時停止の状態で残ります。",
  ],
  deleteWhole: [
    "This deletes the DAG and all its runs, with their logs, and can’t be undone.",
    "DAG と、そのすべての実行とログを削除します。元に戻すことはできません。",
  ],
  manual: ["When triggered", "手動実行のみ"],
  "@once": ["Once", "1 回のみ"],
  "@hourly": ["Hourly", "毎時"],
  "@daily": ["Daily at midnight", "毎日 0:00"],
  "@weekly": ["Sundays at midnight", "毎週日曜 0:00"],
  "@monthly": ["Monthly, on the 1st", "毎月 1 日"],
  "@quarterly": ["Quarterly", "四半期ごと"],
  "@yearly": ["Yearly, on 1 January", "毎年 1 月 1 日"],
  dailyAt: ["Daily at {time}", "毎日 {time}"],
  weekdaysAt: ["Weekdays at {time}", "平日 {time}"],
  weeklyAt: ["{day}s at {time}", "毎週{day} {time}"],
  monthlyAt: ["Monthly on day {day} at {time}", "毎月 {day} 日 {time}"],
  hourlyAt: ["Hourly at :{minute}", "毎時 {minute} 分"],
  every: ["Every {length}", "{length}ごと"],
  dates: ["On {count, plural, one {one set date} other {# set dates}}", "指定日時 ({count} 件)"],
  assets: ["On updates to {assets}", "{assets} の更新時"],
  businessDays: ["{times} on business days ({calendar})", "営業日の {times} ({calendar})"],
  lastBusinessDay: [
    "{times} on the month’s last business day ({calendar})",
    "毎月最終営業日の {times} ({calendar})",
  ],
  nthBusinessDay: [
    "{times} on business day {places} of the month ({calendar})",
    "毎月第 {places} 営業日の {times} ({calendar})",
  ],
  last: ["last", "最終"],
  shifted: [
    "{times}, or the business day {shift, select, before {before} other {after}} ({calendar})",
    "{times}、休業日なら{shift, select, before {前} other {翌}}営業日 ({calendar})",
  ],
});
