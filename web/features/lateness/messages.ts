import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  expected: ["expected to end <time></time>", "終了見込み <time></time>"],
  overdue: ["was expected to end <time></time>", "終了見込み (<time></time>) を超過"],
  late: [
    "{isOpen, select, true {This run is late} other {This run was late}}",
    "{isOpen, select, true {この実行は遅れています} other {この実行は遅れました}}",
  ],
  kind: [
    "{kind, select, not_started {Not started in time} not_ended {Not ended in time} other {Slower than usual}}",
    "{kind, select, not_started {開始の遅れ} not_ended {終了の遅れ} other {通常より低速}}",
  ],
  alarm: [
    "{kind, select, not_started {It should have started by <time></time>.} not_ended {It should have ended by <time></time>.} other {By <time></time> it had taken far longer than recent runs.}}",
    "{kind, select, not_started {<time></time> までに開始するはずでした。} not_ended {<time></time> までに終了するはずでした。} other {<time></time> の時点で、最近の実行より大幅に時間がかかっていました。}}",
  ],
  outcome: [
    "{outcome, select, started {It has started since} ended {It has ended since} dropped {It won’t run} other {Still late}}",
    "{outcome, select, started {その後開始} ended {その後終了} dropped {実行されません} other {遅延中}}",
  ],
});
