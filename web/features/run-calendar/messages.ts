import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  previous: ["Earlier months", "前の期間"],
  next: ["Later months", "次の期間"],
  nothing: ["No runs for this day", "この日の実行はありません"],
  more: ["and {count, number} more", "ほか {count, number} 件"],
  starts: ["starts", "開始予定"],
  hint: [
    "Runs are placed by logical date, in {zone}. A dashed day has an upcoming run.",
    "実行は論理日付 ({zone}) で配置しています。破線の日には、実行予定があります。",
  ],
});
