import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Pools", "プール"],
  about: [
    "A pool limits how many tasks use something at once.",
    "プールは、同じリソースを同時に使うタスクの数を制限します。",
  ],
  empty: ["No pools yet", "プールはまだありません"],
  create: ["New pool", "プールを作成"],
  name: ["Name", "名前"],
  inUse: ["Slots in use", "使用中のスロット"],
  queued: ["Waited for", "待ちスロット"],
  open: ["Free", "空き"],
  full: ["Full", "空きなし"],
  unlimited: ["Unlimited", "無制限"],
  slots: ["Slots", "スロット数"],
  slotsHint: [
    "Leave it empty for no limit. Shrinking a pool stops no running task.",
    "空欄にすると無制限です。減らしても、実行中のタスクは止まりません。",
  ],
  warning: [
    "Tasks that name this pool will wait until it exists again.",
    "このプールを指定しているタスクは、プールが再作成されるまで待機します。",
  ],
  rate: ["Rate", "レート"],
  rateOf: [
    "{starts, plural, one {# start} other {# starts}} {amount, plural, =1 {per} other {in #}} {unit}",
    "{amount, number} {unit}あたり {starts, number} 回",
  ],
  unit: [
    "{unit, select, day {day} hour {hour} minute {minute} other {second}}{amount, plural, =1 {} other {s}}",
    "{unit, select, day {日} hour {時間} minute {分} other {秒}}{amount, plural, other {}}",
  ],
  rateHint: [
    "How many tasks may start within any such period. Leave the starts empty for any number.",
    "この期間内に開始できるタスクの数です。開始回数を空欄にすると無制限です。",
  ],
  starts: ["Starts", "開始回数"],
  period: ["Period", "期間"],
  periodUnit: ["Unit", "単位"],
});
